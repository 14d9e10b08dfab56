//! `release`, `deprecate`, `retire` and the ledger.
