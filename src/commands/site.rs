//! What the commands that read a site share.
