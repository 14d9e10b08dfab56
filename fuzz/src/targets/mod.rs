//! The targets. Each file opens with the property that it checks.

use crate::Target;

macro_rules! targets {
    ($($name:ident),* $(,)?) => {
        pub(crate) const ALL: &[Target] =
            &[$(Target { name: stringify!($name), seeds: $name::seeds, check: $name::check }),*];
    };
}

mod archive;
mod denial;
mod gateway;
mod git_location;
mod git_output;
mod grants;
mod handovers;
mod import_record;
mod keys;
mod layers;
mod ledger;
mod lock;
mod log_line;
mod model;
mod openapi;
mod openapi_record;
mod overlay;
mod request;
mod settings;
mod shebang;
mod signed_file;
mod skill;
mod value;

targets![
    archive,
    denial,
    gateway,
    git_location,
    git_output,
    grants,
    handovers,
    import_record,
    keys,
    layers,
    ledger,
    lock,
    log_line,
    model,
    openapi,
    openapi_record,
    overlay,
    request,
    settings,
    shebang,
    signed_file,
    skill,
    value,
];
