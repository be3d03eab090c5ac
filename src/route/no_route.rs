//! The reasons why a question has no route for an answer.

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub enum NoRoute {
    /// The start is not a cell of the grid.
    #[error("the start is outside the grid")]
    StartOutside,
    /// The profile cannot stand on the start.
    #[error("the start is blocked")]
    StartBlocked,
    /// The goal is not a cell of the grid.
    #[error("the goal is outside the grid")]
    GoalOutside,
    /// The profile cannot stand on the goal.
    #[error("the goal is blocked")]
    GoalBlocked,
    /// No moves lead from the start to the goal.
    #[error("the goal cannot be reached")]
    Unreachable,
    /// The list of goals is empty, its entities are gone, or its position is not finite.
    #[error("there is no goal")]
    NoGoal,
    /// The grid has no cells.
    #[error("the grid has no cells")]
    EmptyGrid,
    /// [`Grid::new`](crate::Grid::new) was given a size past the limits of [`Bounds`](crate::Bounds).
    #[error("the grid was made too large: the limit is 16,384 cells a side and 2²⁶ in all")]
    GridTooLarge,
    /// The plugin cannot tell which grid an agent is on.
    #[error("the agent has no grid: there is none, or there are several and it lacks `OnGrid`")]
    NoGrid,
}
