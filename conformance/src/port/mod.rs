//! Holds an implementation in any language to the vectors, over JSON Lines.

mod explore;
mod known;
mod leash;
mod process;
mod trial;

pub use explore::explore;
pub use known::KnownFailures;
pub use leash::Leash;
pub use process::{Port, PortError};
pub use trial::{Direction, Outcome, Trial};
