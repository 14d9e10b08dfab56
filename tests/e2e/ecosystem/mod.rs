//! Other people's clients, validators and hosts, against dist.
