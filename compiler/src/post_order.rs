//! Depth-first traversal with an explicit stack, since a user's graph can be deeper than the call stack.

/// A depth-first traversal that yields each node after its children.
///
/// The caller's `enter` function is called each time the traversal reaches a node. It returns the node's children, in
/// the order to visit them, or `None` to skip the node. It must skip a node that it has entered before.
#[derive(Debug)]
pub(crate) struct PostOrder<N> {
    stack: Vec<Visit<N>>,
}

#[derive(Debug)]
enum Visit<N> {
    Enter(N),
    Exit(N),
}

impl<N: Copy> PostOrder<N> {
    /// Starts a traversal that visits `roots` in order.
    pub fn new(roots: impl IntoIterator<Item = N, IntoIter: DoubleEndedIterator>) -> Self {
        Self { stack: roots.into_iter().rev().map(Visit::Enter).collect() }
    }

    /// Returns the next node whose children have all been visited.
    pub fn find_next<Children>(&mut self, mut enter: impl FnMut(N) -> Option<Children>) -> Option<N>
    where
        Children: IntoIterator<Item = N, IntoIter: DoubleEndedIterator>,
    {
        loop {
            match self.stack.pop()? {
                Visit::Exit(node) => return Some(node),
                Visit::Enter(node) => {
                    if let Some(children) = enter(node) {
                        self.stack.push(Visit::Exit(node));
                        self.stack.extend(children.into_iter().rev().map(Visit::Enter));
                    }
                }
            }
        }
    }

    /// Runs the traversal to its end, and returns the nodes in post-order.
    pub fn into_vec<Children>(mut self, mut enter: impl FnMut(N) -> Option<Children>) -> Vec<N>
    where
        Children: IntoIterator<Item = N, IntoIter: DoubleEndedIterator>,
    {
        let mut nodes = Vec::new();
        while let Some(node) = self.find_next(&mut enter) {
            nodes.push(node);
        }
        nodes
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::PostOrder;

    fn traverse_graph(roots: &[usize], get_children: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
        let mut visited = HashSet::new();
        PostOrder::new(roots.iter().copied()).into_vec(|node| visited.insert(node).then(|| get_children(node)))
    }

    #[test]
    fn yields_children_first_in_the_given_order() {
        let children = [vec![2, 1], vec![3], vec![3], vec![], vec![0]];
        assert_eq!(traverse_graph(&[0, 4], |node| children[node].clone()), [3, 2, 1, 0, 4]);
    }

    #[test]
    fn terminates_on_a_cycle() {
        assert_eq!(traverse_graph(&[0], |node| vec![(node + 1) % 3]), [2, 1, 0]);
    }

    #[test]
    fn handles_a_chain_deeper_than_the_call_stack() {
        const DEPTH: usize = 200_000;
        let order = traverse_graph(&[DEPTH], |node| node.checked_sub(1).into_iter().collect());
        assert!(order.into_iter().eq(0..=DEPTH));
    }
}
