//! Defects that are common in shader tools and compilers, each tested against a known answer.

mod feedback;
mod filters;
mod miscompiles;
mod numerics;
mod structure;
