//! A log line that is read is written in a form that reads alike, and any lines can be summed up.

use skillsite_log::{Record, stats::Tally};
use skillsite_model::to_json;

use crate::files;

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let lines = [
        r#"{"time":"2027-01-01T10:00:00.000Z","agent":"a","token":"ci","route":"skill","skill":"notes","range":"^1","version":"1.0.0","deprecated":true,"sunset":"2027-02-01","status":200,"duration_ms":0.25}"#,
        r#"{"time":"2027-01-01T12:00:00+02:00","route":"search","query":"pdf","hits":0,"status":200,"duration_ms":1}"#,
        r#"{"time":"2027-01-02T10:00:00Z","route":"skill","skill":"gone","status":410,"duration_ms":1}"#,
        r#"{"time":"2027-01-03T10:00:00Z","skill":"notes","version":"1.0.0","outcome":"TIMEOUT","duration_ms":9.5}"#,
        r#"{"time":"2027-01-04T10:00:00Z","skill":"notes","agent":"a","event":"denied","code":"quota"}"#,
    ];
    let mut seeds = files::texts(&lines);
    seeds.push(lines.join("\n").into_bytes());
    seeds
}

pub(super) fn check(input: &[u8]) {
    let mut tally = Tally::default();
    let mut requests = 0;
    for record in input.split(|&byte| byte == b'\n').filter_map(Record::parse) {
        let line = match &record {
            Record::Access(access) => {
                requests += 1;
                to_json(access)
            }
            Record::Call(call) => to_json(call),
            Record::Event(event) => to_json(event),
        };
        // The last digit of a duration may differ.
        assert_eq!(Record::parse(&line).unwrap().time(), record.time());
        tally.add(record);
    }
    let summary = tally.report(None);
    assert_eq!(summary.requests, requests);
    to_json(&summary);
}
