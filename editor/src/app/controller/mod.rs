//! The controller: the only place in which the session changes, and the graph view is synchronized with it.

mod execute;
#[cfg(test)]
mod tests;

use self::execute::execute_action;
use crate::model::action::Action;
use crate::model::error::{EditError, EditResult};
use crate::model::session::{Session, SessionRevision, to_stored_position};
use crate::view::graph_view::GraphView;

/// A session with its graph view. It hands out only shared references, so the view is never stale.
#[derive(Debug)]
pub struct Controller {
    session: Session,
    graph_view: GraphView,
    /// The revision of `session` from which `graph_view` was derived.
    view_revision: Option<SessionRevision>,
}

impl Controller {
    pub fn new(session: Session) -> Self {
        let mut controller = Self { session, graph_view: GraphView::default(), view_revision: None };
        controller.update_session(|_, _| {});
        controller
    }

    pub fn get_session(&self) -> &Session {
        &self.session
    }

    pub fn get_graph_view(&self) -> &GraphView {
        &self.graph_view
    }

    /// Calls `change` with the session and its current view, then synchronizes the view if the revision has changed.
    pub fn update_session<T>(&mut self, change: impl FnOnce(&mut Session, &GraphView) -> T) -> T {
        let result = change(&mut self.session, &self.graph_view);
        let revision = self.session.get_revision();
        let previous_revision = self.view_revision.replace(revision);
        if previous_revision.is_none_or(|previous| previous.structure != revision.structure) {
            self.session.resolve_references();
            self.graph_view.synchronize_with(&self.session);
        } else if previous_revision != Some(revision) {
            self.graph_view.update_positions(self.session.get_scope());
        }
        result
    }

    /// Applies the actions of one frame, and returns the errors of those that are rejected.
    ///
    /// They are applied in order, except that those that may open another scope are last.
    pub fn apply_actions(&mut self, mut actions: Vec<Action>) -> Vec<EditError> {
        actions.sort_by_key(Action::may_change_scope);
        actions.into_iter().filter_map(|action| self.apply_action(action).err()).collect()
    }

    /// Applies `action`, and then the follow-up actions that need the updated view, such as a new node's sockets.
    fn apply_action(&mut self, action: Action) -> EditResult {
        let mut follow_ups = Vec::new();
        self.update_session(|session, view| execute_action(session, view, action, &mut follow_ups))?;
        for follow_up in follow_ups {
            self.apply_action(follow_up)?;
        }
        Ok(())
    }

    /// Returns the selected nodes as graph JSON, with their positions on the canvas, or `None` if there are none.
    pub fn copy_selection(&self) -> Option<String> {
        let mut fragment = self.session.extract_selection();
        if fragment.nodes.is_empty() {
            return None;
        }
        for (name, position) in self.graph_view.iter_positions() {
            if fragment.nodes.contains_key(name) {
                fragment.layout.positions.insert(name.to_owned(), to_stored_position(position));
            }
        }
        Some(fragment.to_json())
    }
}
