//! What the engine refuses.

/// A fault in a declaration or a snapshot. The engine's state is as it was before the call.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{table}, column '{column}': {problem}")]
pub struct Error {
    /// What went wrong.
    pub kind: ErrorKind,
    /// The table at fault.
    pub table: String,
    /// The column at fault.
    pub column: String,
    /// The cause, in words.
    pub problem: String,
}

/// The faults that a caller can tell apart.
#[derive(Debug, Clone, PartialEq)]
pub enum ErrorKind {
    /// A declaration does not fit the schema.
    Layout,
    /// A unit is unknown, or measures something other than its field does.
    Unit,
    /// Rows do not have the declared columns.
    Dtype,
    /// A row names an entity that is not in the entity table.
    UnknownEntity,
    /// An entity has two rows of a component that occurs at most once.
    DuplicateRow,
    /// An entity has more rows than [`crate::LIST_LIMIT`].
    Limit,
    /// Entities share an id.
    DuplicateKey {
        /// Every row but the first of each such id.
        rows: Vec<usize>,
    },
}

impl ErrorKind {
    pub(crate) fn at(self, table: &str, column: &str, problem: impl Into<String>) -> Error {
        Error { kind: self, table: table.into(), column: column.into(), problem: problem.into() }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
