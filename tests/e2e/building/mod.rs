//! `build`: the reader, the outputs and the rules on writing.
