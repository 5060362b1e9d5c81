//! Output files, watched files, standard streams, and the lenient parts of the input syntax.

mod doc_comments;
mod outputs;
mod streams;
mod values;
mod watch;
