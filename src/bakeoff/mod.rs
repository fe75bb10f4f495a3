//! Replays questions whose answers are known against several configurations, through the real router.

mod fixtures;
mod harvest;
mod report;
mod score;
mod standing;
mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use quorum_receipts::Receipts;
use tokio_util::sync::CancellationToken;

use crate::render::{self, DEFAULT_TOKENS, Ink};
use crate::router::{Door, Progress, new_id};
use crate::{Config, Error, ExpertStatus, Home, Query, Router, Vendors};
use fixtures::Fixture;
pub(crate) use fixtures::Fixtures;
pub(crate) use harvest::harvest;
use report::Outcome;
pub(crate) use report::Report;

const DEFAULT: &str = "default";
const STATUS_QUO: &str = "status-quo";

/// A configuration under test.
pub(crate) struct Arm {
    name: String,
    config: Config,
}

impl Arm {
    /// Each is `NAME=CONFIG`, or one of the two built-in names. With none, the arms are those two.
    pub(crate) fn all(given: &[String], base: &Config) -> Result<Vec<Arm>, Error> {
        let given: Vec<&str> =
            if given.is_empty() { vec![DEFAULT, STATUS_QUO] } else { given.iter().map(String::as_str).collect() };
        let mut arms: Vec<Arm> = Vec::new();
        for given in given {
            let (name, config) = match given.split_once('=') {
                Some((name, file)) if !name.is_empty() => (name, base.clone().with_file(Path::new(file))?),
                None if given == DEFAULT => (given, base.clone()),
                None if given == STATUS_QUO => (given, base.clone().with_json(r#"{"experts": {"graph": null}}"#)?),
                _ => {
                    return Err(Error::Usage(format!(
                        "the arm `{given}` is not NAME=CONFIG, such as scip=scip.json, and is not {DEFAULT} or {STATUS_QUO}."
                    )));
                }
            };
            if arms.iter().any(|arm| arm.name == name) {
                return Err(Error::Usage(format!("two arms are named `{name}`. Give each its own name.")));
            }
            arms.push(Arm { name: name.to_owned(), config });
        }
        Ok(arms)
    }
}

/// What a bakeoff runs on.
pub(crate) struct Bakeoff<'a> {
    pub(crate) fixtures: &'a Fixtures,
    pub(crate) vendors: &'a Vendors,
    pub(crate) home: &'a Home,
    pub(crate) progress: Progress,
    pub(crate) cancel: CancellationToken,
}

impl Bakeoff<'_> {
    /// One arm runs at a time, and one question, so that none slows another.
    pub(crate) async fn run(&self, arms: &[Arm]) -> Result<Report, Error> {
        // Every arm's config is checked before any runs.
        let routers = arms.iter().map(|arm| self.routers(arm)).collect::<Result<Vec<_>, _>>()?;
        let id = new_id();
        let mut warnings = Vec::new();
        let mut outcomes = Vec::new();
        for Fixture { id, missing_files, .. } in &self.fixtures.scored {
            warnings.extend(missing_files.first().map(|path| format!("{id} expects {path}, which is not there.")));
        }
        for (arm, routers) in arms.iter().zip(routers) {
            for router in routers.values() {
                if let Err(error) = self.cancel.run_until_cancelled(router.build()).await.ok_or(Error::Cancelled)? {
                    warnings.push(format!("{}: {error}", arm.name));
                }
            }
            let mut of_arm = Vec::new();
            for (fixture, done) in self.fixtures.scored.iter().zip(0..) {
                self.progress.set(&format!("Asking {}", arm.name), done, self.fixtures.scored.len());
                of_arm.push(self.replay(&routers[&*fixture.repo], fixture, &id, arm, &mut warnings).await?);
            }
            outcomes.push(of_arm);
        }
        let mut report = Report::new(id, self.fixtures, arms, outcomes, warnings);
        let json = serde_json::json!(report).to_string();
        if let Err(error) = Receipts::open(&self.home.receipts()).and_then(|it| it.write_bakeoff(&report.id, &json)) {
            report.warnings.push(format!("The report was not stored: {error}"));
        }
        Ok(report)
    }

    fn routers(&self, arm: &Arm) -> Result<BTreeMap<&Path, Router>, Error> {
        let repos: BTreeSet<&Path> = self.fixtures.scored.iter().map(|fixture| &*fixture.repo).collect();
        let router = |repo| {
            Ok((repo, Router::new(repo, &arm.config, self.vendors, self.home)?.reporting_to(self.progress.clone())))
        };
        repos.into_iter().map(router).collect()
    }

    async fn replay(
        &self,
        router: &Router,
        fixture: &Fixture,
        id: &str,
        arm: &Arm,
        warnings: &mut Vec<String>,
    ) -> Result<Outcome, Error> {
        let query = Query {
            limit: Some(fixture.expect.limit()),
            door: Door::Bakeoff,
            replay: Some((id.to_owned(), arm.name.clone())),
            ..Query::new(&fixture.question)
        };
        let started = Instant::now();
        let searched = router.search(query, self.cancel.child_token()).await;
        let mut outcome =
            Outcome { arm: arm.name.clone(), latency_ms: started.elapsed().as_secs_f64() * 1e3, ..Outcome::default() };
        let (answer, is_answered) = match searched {
            Ok(answer) => (answer, true),
            Err(Error::NoAnswer(answer)) => (*answer, false),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => {
                return Ok(Outcome { error: Some(error.to_string()), mark: score::unanswered(fixture), ..outcome });
            }
        };
        let failed = answer
            .receipt
            .experts
            .iter()
            .find(|expert| matches!(expert.status, ExpertStatus::Error | ExpertStatus::Timeout));
        outcome.error = failed.map(|expert| format!("{}: {}", expert.id, expert.error.as_deref().unwrap_or_default()));
        outcome.mark = if is_answered { score::mark(fixture, &answer) } else { score::unanswered(fixture) };
        outcome.answer_bytes = render::text(&answer, DEFAULT_TOKENS, Ink::NONE).len();
        // An old graph or an unfinished embedding skews every score, and is said once.
        for warning in
            answer.warnings.iter().filter(|_| failed.is_none()).map(|warning| format!("{}: {warning}", arm.name))
        {
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
        Ok(Outcome { class: Some(answer.class), receipt: Some(answer.receipt.id), ..outcome })
    }
}
