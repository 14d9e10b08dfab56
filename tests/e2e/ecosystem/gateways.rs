//! Two gateways behind nginx, set up as the manual says.

use super::outside::{Host, isolated};
use crate::{
    agent::host::Reply,
    gateway::{Holder, Team, refused},
};

#[test]
#[ignore = "needs nginx"]
fn two_gateways_behind_nginx_keep_quotas_and_approvals_right() {
    isolated(|| {
        let team = Team::new();
        // With so many, each gateway all but surely gets some.
        let skills: Vec<String> = (0..24).map(|number| format!("write-{number}")).collect();
        for skill in &skills {
            team.add_skill(skill, "1.0.0", "method: POST", "");
        }
        team.api.script("*", [Reply::ok("1")]);
        team.configure("[defaults]\nquota = '2/day'").project.ok("build");
        let first = team.start_on("dist --audit-log first.jsonl");
        let second = team.start_on("dist --audit-log second.jsonl");
        let servers = [("10.0.0.11:8090", &*first.address), ("10.0.0.12:8090", &*second.address)];
        let _nginx =
            Host::nginx_from_page(&team.project, "docs/gateway.md", "Several gateways", &servers);
        let [ada, pat] = ["ada", "pat"].map(|name| Holder(name, Host::ADDRESS));

        ada.get("/skills").is(200);
        for skill in &skills {
            for has_room in [true, true, false] {
                let approval = ada.ask(skill, "{}");
                pat.post(&approval, "").is(200);
                let answer = ada.invoke_with(&approval, skill, "{}");
                if has_room {
                    answer.is(200);
                    refused(ada.invoke_with(&approval, skill, "{}"), 403, "unknown_approval");
                } else {
                    refused(answer, 429, "quota_exceeded");
                }
            }
            assert_eq!(
                ada.get(&format!("/skills/{skill}")).json()["gateway"]["health"]["calls"],
                2
            );
        }
        assert_eq!(team.api.calls().len(), 2 * skills.len());

        // The skills of a gateway that is down do not move to the other, and to a fresh quota.
        drop(first);
        let status = |skill: &String| ada.get(&format!("/skills/{skill}/health")).status;
        let statuses: Vec<u16> = skills.iter().map(status).collect();
        assert!(statuses.contains(&200) && statuses.contains(&502), "{statuses:?}");
        assert_eq!(skills.iter().map(status).collect::<Vec<_>>(), statuses);
    });
}
