//! The typed indices of the IR.

effuse_plan::define_index! {
    /// A value in the arena. It is greater than the ids of its operands.
    pub(crate) struct ValueId;



    /// The binding that connects a loop to its variables. The copies of a loop at other positions share it.
    pub(crate) struct LoopId;

    /// An entry of `Ir::meshes`.
    pub(crate) struct MeshId;

    /// An entry of `Ir::scenes`.
    pub(crate) struct SceneId;

    /// A `previous_frame` node's state, which one frame writes and the next reads.
    pub(crate) struct FeedbackId;

    /// One component of a wire along which a node takes finite differences.
    pub(crate) struct OffsetTargetId;

    /// A node of the graph after subgraphs are expanded.
    #[derive(Default)]
    pub(crate) struct NodeId;
}
