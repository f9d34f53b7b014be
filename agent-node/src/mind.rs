//! One agent's mind: a percept and its messages in, a command and messages out.

use std::sync::Arc;

use muss_files::printable;
use muss_protocol::{AgentId, Command, Commands, Percept, Seat, Setting, Society, Task, wire};

use crate::{
    behaviour::Pilot,
    cache::prefetch,
    decision::{Decision, Goal, Utterance},
    facilitator::Facilitator,
    facts::{Facts, Kind, Names},
    inspection,
    knowledge::Knowledge,
    memory::Errand,
    navigation::Navigator,
    program::{Genome, compile},
    radio::{Bulletin, News, Voice, listen},
    reasoner::{BrainError, CompiledBrain, Reasoner},
};

/// The goal that is shown for an agent whose brain has failed.
const STOPPED: &str = "stopped";
/// And for one whose brain works the sticks.
const STEERED: &str = "sticks";
/// Debug builds check the cached decisions of at most this many agents in a match, so that large tests stay quick.
const MAX_CHECKED_AGENTS: usize = 32;

/// What is the same for every mind of a crew during one tick.
pub(crate) struct Moment<'a> {
    pub tick: u32,
    pub names: &'a Names,
    pub society: &'a Society,
    pub bulletin: Bulletin<'a>,
    /// Decisions come with their facts and rules.
    pub explain: bool,
}

pub(crate) struct Mind {
    brain_name: String,
    seed: u64,
    decide_every: u32,
    knowledge: Knowledge,
    reasoner: Box<dyn Reasoner>,
    /// The facts behind `decision`.
    facts: Facts,
    /// When the facts were last derived.
    considered_at: Option<f32>,
    thought_at: Option<u32>,
    decision: Decision,
    pilot: Pilot,
    voice: Voice,
    facilitator: Option<Box<Facilitator>>,
    fault: Option<BrainError>,
    /// The goal and the reasoner's steps that the world last heard of.
    reported: (&'static str, Vec<String>),
}

impl Mind {
    pub(crate) fn new(
        seat: &Seat,
        setting: Arc<Setting>,
        reasoner: Box<dyn Reasoner>,
        navigator: Navigator,
        leads: bool,
    ) -> Self {
        Self {
            brain_name: seat.brain.name.clone(),
            seed: seat.seed,
            decide_every: seat.decide_every,
            knowledge: Knowledge::new(setting, seat, leads),
            facilitator: reasoner.facilitates().then(Box::default),
            reasoner,
            facts: Facts::default(),
            considered_at: None,
            thought_at: None,
            decision: Decision::default(),
            pilot: Pilot::new(navigator, seat.seed),
            voice: Voice::new(seat.muted),
            fault: None,
            reported: Default::default(),
        }
    }

    pub(crate) fn agent(&self) -> AgentId {
        self.knowledge.me
    }

    /// Asks for what it is about to think with.
    pub(crate) fn prefetch(&self, tick: u32) {
        let memory = &self.knowledge.memory;
        let has_its_turn = self.knowledge.turns.is_due(tick, self.decide_every);
        memory.enemies.prefetch();
        memory.engagements.prefetch();
        self.pilot.prefetch(has_its_turn);
        if has_its_turn {
            self.knowledge.prefetch();
            self.facts.prefetch();
            self.voice.prefetch();
            prefetch(&*self.reasoner);
            prefetch(&self.decision.says[..]);
            prefetch(&self.decision.remembers[..]);
        }
    }

    pub(crate) fn think<'a>(
        &mut self,
        percept: &Percept,
        heard: impl Iterator<Item = &'a News<'a>>,
        moment: &Moment,
        spare: &mut Facts,
        out: &mut Commands,
    ) {
        let was_working = self.fault.is_none();
        // After a gap, the world may have missed the last report.
        let report_again = self.thought_at.replace(moment.tick) != moment.tick.checked_sub(1);
        let (mut command, mut has_decided) = (Command::default(), false);
        if was_working {
            self.knowledge.perceive(percept, moment.tick);
            for news in heard {
                listen(news, &mut self.knowledge, &mut self.voice);
                self.facilitator.iter_mut().for_each(|facilitator| facilitator.hear(news.delivery, &self.knowledge));
            }
            if self.considered_at.is_none() || self.knowledge.turns.is_due(moment.tick, self.decide_every) {
                has_decided = self.consider(moment.names, spare);
            }
        }
        if self.fault.is_none() {
            command = self.pilot.pursue(self.goal(), self.decision.tactics, &mut self.knowledge);
            command = self.decision.sticks.unwrap_or(command);
            if let Some(facilitator) = &mut self.facilitator {
                out.speeches.extend(facilitator.speak(&self.knowledge));
            }
            out.speeches.extend(self.voice.take_speeches());
        }
        out.commands.push((percept.agent, command));
        self.report(has_decided, report_again, moment, out);
        if let Some(fault) = self.fault.as_ref().filter(|_| was_working || report_again) {
            out.faults.push(wire::Fault { agent: percept.agent.0, reason: printable(&fault.message).into() });
        }
    }

    /// Decides again if the facts have changed, and says what the decision calls for.
    fn consider(&mut self, names: &Names, spare: &mut Facts) -> bool {
        let knowledge = &mut self.knowledge;
        knowledge.memory.expire(knowledge.now);
        let last_time = self.considered_at.replace(knowledge.now);
        let since = last_time.unwrap_or(f32::NEG_INFINITY);
        spare.derive(knowledge, &self.pilot.navigator, names, self.reasoner.interest(), since);
        let is_due = last_time.is_none() || self.reasoner.is_restless();
        let is_new = is_due || *spare != self.facts || spare.has(Kind::Message);
        if is_new {
            std::mem::swap(&mut self.facts, spare);
            if !self.reasoner.decides_alike(&self.facts) {
                let decision = self.reasoner.decide(&self.facts, knowledge);
                self.decision = decision.map_err(|fault| self.fault = Some(fault)).unwrap_or_default();
            }
            self.take_notes();
        }
        if cfg!(debug_assertions) {
            self.assert_decision_is_current();
        }
        // News is repeated while the decision stands, but a message of the brain's own is sent only when it is made.
        let says = self.decision.says.iter().filter(|utterance| is_new || matches!(utterance, Utterance::News { .. }));
        self.voice.speak(says, self.pilot.whereabouts(), &self.knowledge);
        is_new
    }

    /// Panics unless the standing decision, which may have come from a cache, is what the reasoner would decide now.
    fn assert_decision_is_current(&self) {
        let stride = self.knowledge.setting.society.members().len().div_ceil(MAX_CHECKED_AGENTS);
        if self.fault.is_some() || !self.agent().index().is_multiple_of(stride) {
            return;
        }
        if let Some(uncached) = self.reasoner.decide_uncached(&self.facts, &self.knowledge) {
            assert_eq!(
                Ok(&self.decision),
                uncached.as_ref(),
                "the cached decision of {} differs from the reasoner's, at tick {} with the facts {:?}",
                self.knowledge.member().name,
                self.knowledge.tick,
                self.facts.describe(self.reasoner.interest()),
            );
        }
    }

    /// Carries out what the decision says to forget, remember and adopt.
    fn take_notes(&mut self) {
        let (decision, notes) = (&self.decision, &mut self.knowledge.memory.notes);
        notes.forget(|note| decision.forgets.iter().any(|start| note.0.starts_with(start)));
        decision
            .remembers
            .iter()
            .cloned()
            .for_each(|(note, validity)| notes.note_for(note, self.knowledge.now, validity));
        let offer = self.knowledge.memory.offers.iter().find(|offer| Some(offer.value.from) == decision.adopts);
        if let Some(genome) = offer.map(|offer| offer.value.genome.clone()) {
            self.arm(genome);
        }
    }

    /// Decides by another brain from the next tick on, even if the last one failed. Memory stays.
    pub(crate) fn refit(&mut self, name: &str, blueprint: &Arc<dyn CompiledBrain>) {
        (self.brain_name, self.reasoner) = (name.into(), blueprint.clone().reasoner(self.seed));
        (self.fault, self.considered_at, self.knowledge.program) = (None, None, None);
        self.facilitator = self.reasoner.facilitates().then(Box::default);
        self.pilot.unload();
        blueprint.program().into_iter().for_each(|genome| self.arm(genome.clone()));
    }

    /// Attacks by this program from the next tick on.
    pub(crate) fn arm(&mut self, genome: Genome) {
        if self.knowledge.program.as_ref() != Some(&genome) {
            self.pilot.load(compile(&genome));
            self.knowledge.program = Some(genome);
        }
    }

    /// The brain's goal, unless an order or the task comes before it. Orders yield to fighting and surviving,
    /// and the task to everything but seeking the enemy.
    fn goal(&self) -> Goal {
        if self.decision.sticks.is_some() {
            return Goal::Hold;
        }
        let chosen = self.decision.goal;
        let errand = self.knowledge.memory.orders.newest().map(|order| order.value.errand);
        match (chosen, errand, &self.knowledge.task) {
            (Some(attack), Some(Errand::Attack(target)), _) if attack.is_attack() => attack.aimed_at(Some(target)),
            (Some(attack), ..) if attack.is_attack() => attack,
            (Some(survival @ (Goal::Flee | Goal::SeekCover | Goal::SeekHealth | Goal::SeekAmmo)), ..) => survival,
            (_, Some(Errand::GoTo(place)), _) => Goal::GoTo(place),
            (_, Some(Errand::Attack(target)), _) => Goal::AttackFar(Some(target)),
            (_, Some(Errand::Hold), _) => Goal::Hold,
            (None | Some(Goal::SeekEnemy), None, Some(Task::GoTo(place, _))) => Goal::GoTo(*place),
            (None | Some(Goal::SeekEnemy), None, Some(Task::Patrol(_))) => Goal::Patrol,
            (None | Some(Goal::SeekEnemy), None, Some(Task::Hold)) | (None, None, None) => Goal::Hold,
            (Some(goal), None, _) => goal,
        }
    }

    fn goal_name(&self) -> &'static str {
        match (&self.fault, self.decision.sticks) {
            (Some(_), _) => STOPPED,
            (None, Some(_)) => self.decision.label.unwrap_or(STEERED),
            (None, None) => self.pilot.goal().name(),
        }
    }

    fn report(&mut self, has_decided: bool, again: bool, moment: &Moment, out: &mut Commands) {
        let mut is_news = again || self.reported.0 != self.goal_name();
        self.reported.0 = self.goal_name();
        if moment.explain && (has_decided || is_news) {
            let steps = self.reasoner.explain();
            is_news |= steps != self.reported.1;
            self.reported.1 = steps;
        }
        if is_news {
            let mut decision =
                wire::Decision { agent: self.knowledge.me.0, goal: self.goal_name().into(), ..<_>::default() };
            if moment.explain {
                (decision.facts, decision.rules) =
                    (self.facts.describe(self.reasoner.interest()), self.reported.1.clone());
            }
            out.decisions.push(decision);
        }
    }

    pub(crate) fn detail(&self) -> wire::MindDetail {
        wire::MindDetail {
            agent: self.knowledge.me.0,
            brain: self.brain_name.clone(),
            goal: self.goal_name().into(),
            behaviour: self.fault.as_ref().map_or(self.pilot.step(), |fault| &fault.message).into(),
            sees: inspection::sightings(&self.knowledge),
            hears: self.knowledge.sounds.iter().map(Into::into).collect(),
            memory: inspection::recollections(&self.knowledge),
            facts: self.facts.describe(self.reasoner.interest()),
            rules: self.reasoner.explain(),
            echoes: self.knowledge.instruments.iter().flat_map(|read| &read.echoes).map(Into::into).collect(),
            path: self.pilot.navigator.path().map(Into::into).collect(),
            search_work: self.pilot.navigator.work(),
        }
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use muss_protocol::{Brain, Level, Rules, Vec2};

    use super::*;
    use crate::{facts::Interest, navigation::Map};

    /// Flees when it is hurt, but claims that no change of facts alters its decision.
    struct WrongCache(Interest);

    impl Reasoner for WrongCache {
        fn interest(&self) -> &Interest {
            &self.0
        }

        fn decides_alike(&mut self, facts: &Facts) -> bool {
            !facts.has(Kind::HealthOk)
        }

        fn decide(&mut self, _: &Facts, knowledge: &Knowledge) -> Result<Decision, BrainError> {
            let goal = if knowledge.health < 10.0 { Goal::Flee } else { Goal::SeekEnemy };
            Ok(Decision { goal: Some(goal), ..Decision::default() })
        }

        fn decide_uncached(&self, facts: &Facts, knowledge: &Knowledge) -> Option<Result<Decision, BrainError>> {
            Some(Self(self.0).decide(facts, knowledge))
        }

        fn explain(&self) -> Vec<String> {
            Vec::new()
        }
    }

    /// Lets an agent decide at full health, and again when it is nearly dead. Gives its last goal.
    fn goal_once_hurt(reasoner: Box<dyn Reasoner>) -> Option<Goal> {
        let level = Level { size: Vec2::splat(10.0), cell: 0.5, ..Level::default() };
        let society = Society::new(vec![wire::Association::default().into()], vec![wire::Member::default().into()]);
        let setting = Arc::new(Setting {
            name: "test".into(),
            tick_rate: 30,
            time_limit: 1.0,
            rules: Rules::standard(),
            level,
            society: society.unwrap(),
        });
        let seat =
            Seat { agent: AgentId(0), brain: Arc::default(), seed: 1, task: None, decide_every: 1, muted: false };
        let names = Names::new(&setting.society);
        let navigator = Navigator::new(Map::blank(&setting.level));
        let mut mind = Mind::new(&seat, setting, reasoner, navigator, false);
        for health in [100.0, 5.0] {
            mind.knowledge.health = health;
            mind.consider(&names, &mut Facts::default());
        }
        mind.decision.goal
    }

    #[test]
    #[should_panic(expected = "differs from the reasoner's")]
    fn a_cache_that_keeps_an_outdated_decision_is_caught() {
        goal_once_hurt(Box::new(WrongCache([Some(0); _])));
    }

    #[test]
    #[should_panic(expected = "differs from the reasoner's")]
    fn a_decision_that_changes_while_its_facts_do_not_is_caught() {
        goal_once_hurt(Box::new(WrongCache([None; _])));
    }

    #[test]
    fn cacheable_rules_are_checked_and_pass() {
        let source = "(defrule run (not (health-ok)) => (assert (goal flee)))";
        let brain = Brain { name: "a.clp".into(), kind: "clips".into(), source: source.into() };
        let rules = crate::reasoner::rules::load(&brain).unwrap();
        assert_eq!(goal_once_hurt(rules.reasoner(1)), Some(Goal::Flee));
    }
}
