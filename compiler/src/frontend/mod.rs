//! Front ends, which parse the source code of a node.
//!
//! A front end owns everything that depends on a source language: its syntax, its prelude, and the way in which a
//! source declares ports. It produces a [`ParsedNode`], which is language-neutral. The inliner sees only the
//! [`NodeProgram`] in it: a validated naga module, its entry function, and the functions that are [`Intrinsic`]s.
//!
//! [`wgsl`] is the front end for node files and for `expression` nodes.

mod intrinsic;
pub(crate) mod layout;
mod program;
mod source_map;
pub(crate) mod wgsl;

pub(crate) use intrinsic::Intrinsic;
pub(crate) use program::{NodeProgram, ParsedNode};
