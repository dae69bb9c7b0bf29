//! The output of `cargo regen`. Each spec has its own crate, so an edit to one rebuilds no other.
//!
//! ```
//! use segspec_generated::minilucene_v1::{PostingList, PostingListParams};
//! use segspec_runtime::Codec;
//!
//! let params = PostingListParams { max_doc: 10, store_positions: None };
//! let postings = PostingList::validate(&[1, 7, 1, 1, 3], &params)?;
//! assert!(postings.iter().map(|it| it.doc_id).eq([7]));
//! # Ok::<(), segspec_runtime::Error>(())
//! ```

pub use {segspec_generated_lucene as lucene, segspec_generated_minilucene_v1 as minilucene_v1};
