//! The files that `init` and `new` write.
