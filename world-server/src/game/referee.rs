//! Calls a game's hooks.

use std::{sync::Arc, time::Duration};

use muss_protocol::{
    AgentId,
    game::{self, Act, Acted},
    wire,
};
use muss_sandbox::{
    Error, Field, Sandbox, Usage, WORK_PER_SECOND,
    mlua::{self, Function, IntoLua, IntoLuaMulti, MultiValue, Table, Value},
};

use super::{
    api::{self, Shared, Thing, Timer},
    board::Death,
    happenings::Happening,
};
use crate::{
    objects::ObjectId,
    scenario::{Hook, Hooks, place_of},
};

/// For all the hooks of one tick. Their steps and memory are limited as a scenario's are.
const MAX_WORK_SECONDS: u64 = 2;
const MAX_DAMAGE: f32 = 1e9;

pub(super) struct Referee {
    pub hooks: Hooks,
    game: Table,
    shared: Arc<Shared>,
    file: String,
    seed: u64,
    /// Declared last, so that it is dropped after the values that it made.
    sandbox: Arc<Sandbox>,
}

impl Referee {
    /// `data` is that of the things that the scenario lists.
    pub(super) fn new(
        sandbox: Sandbox,
        hooks: Hooks,
        shared: Arc<Shared>,
        mut data: impl Iterator<Item = (Thing, Value)>,
        (file, seed): (&str, u64),
    ) -> Result<Self, Error> {
        let sandbox = Arc::new(sandbox);
        let explain = |error| sandbox.explain(&error);
        let game = api::create_game(&sandbox, &shared).map_err(explain)?;
        data.try_for_each(|(thing, data)| shared.handles().set_data(thing, data, sandbox.lua())).map_err(explain)?;
        Ok(Self { hooks, game, shared, file: file.into(), seed, sandbox })
    }

    pub(super) fn begin_tick(&self) {
        let work = MAX_WORK_SECONDS * WORK_PER_SECOND;
        self.sandbox.refill_up_to(Usage { work, time: Duration::from_secs(MAX_WORK_SECONDS) });
    }

    /// Calls a hook that takes only `game`.
    pub(super) fn announce(&self, hook: Hook) -> Result<(), Error> {
        self.call_hook(hook, &[])?;
        self.tell_of_new_deaths()
    }

    pub(super) fn hurt(&self, victim: AgentId, attacker: AgentId, damage: f32) -> Result<f32, Error> {
        let Some(function) = self.hooks.functions.get(&Hook::Hurt) else { return Ok(damage) };
        let agent = |agent| self.handle(Some(Thing::Agent(agent)));
        let call = || function.call::<Value>((&self.game, agent(victim)?, agent(attacker)?, damage));
        let blame = |error| self.blame(error, function, "the hook hurt");
        match call().map_err(|error| blame(self.sandbox.explain(&error)))? {
            Value::Nil => Ok(damage),
            answer => {
                let damage = Field::named(&self.file, "its answer", answer).number(f32::NEG_INFINITY..=f32::INFINITY);
                Ok(damage.map_err(blame)?.clamp(0.0, MAX_DAMAGE))
            }
        }
    }

    /// An earlier hook of this tick may have undone what was found, so each is checked again.
    pub(super) fn tell(&self, happening: &Happening) -> Result<(), Error> {
        let (agent, object, zone) = (Thing::Agent, Thing::Object, Thing::Zone);
        match *happening {
            Happening::Died(death) => self.tell_of_death(death),
            Happening::Spawned(one) => self.call_hook(Hook::Spawned, &[Some(agent(one))]),
            Happening::Left(one, index) => self.call_hook(Hook::Left, &[Some(agent(one)), Some(zone(index))]),
            Happening::Entered(one, index) => self.call_hook(Hook::Entered, &[Some(agent(one)), Some(zone(index))]),
            Happening::Touched(one, id) if self.is_touching(one, id) => {
                self.call_hook(Hook::Touched, &[Some(agent(one)), Some(object(id))])
            }
            Happening::Met(one, other) if self.is_alive(one) && self.is_alive(other) => {
                self.call_hook(Hook::Met, &[Some(agent(one)), Some(agent(other))])
            }
            Happening::Asked(act) if self.is_alive(act.agent) => self.judge(act),
            Happening::Departed(id, index) if self.exists(id) => {
                self.call_hook(Hook::Departed, &[Some(object(id)), Some(zone(index))])
            }
            Happening::Arrived(id, index) if self.exists(id) => {
                self.call_hook(Hook::Arrived, &[Some(object(id)), Some(zone(index))])
            }
            _ => Ok(()),
        }?;
        self.tell_of_new_deaths()
    }

    fn is_alive(&self, agent: AgentId) -> bool {
        self.shared.board().bodies[agent.index()].is_alive()
    }

    fn exists(&self, object: ObjectId) -> bool {
        self.shared.board().objects.get(object).is_some()
    }

    fn is_touching(&self, agent: AgentId, object: ObjectId) -> bool {
        let board = self.shared.board();
        let body = &board.bodies[agent.index()];
        body.is_alive()
            && board.objects.get(object).is_some_and(|object| object.carrier != Some(agent) && object.touches(body))
    }

    fn tell_of_death(&self, Death { agent, killer, dropped }: Death) -> Result<(), Error> {
        let dropped = dropped.filter(|&object| self.exists(object));
        self.call_hook(Hook::Died, &[Some(Thing::Agent(agent)), killer.map(Thing::Agent), dropped.map(Thing::Object)])
    }

    /// No hook is called from inside another, so those whom a hook has killed are told of after it.
    fn tell_of_new_deaths(&self) -> Result<(), Error> {
        let next_death = || self.shared.board().deaths.pop_front();
        while let Some(death) = next_death() {
            self.tell_of_death(death)?;
        }
        Ok(())
    }

    fn judge(&self, act: &Act) -> Result<(), Error> {
        let is_allowed = self.shared.board().setting.society[act.agent].actions.contains(&act.name);
        let refusal = match self.hooks.actions.get(&act.name) {
            None => Some("no-such-action".into()),
            Some(_) if !is_allowed => Some("not-allowed".into()),
            Some(function) => self
                .ask(function, act)
                .map_err(|error| self.blame(error, function, &format!("the action {}", act.name)))?,
        };
        let mut board = self.shared.board();
        let acted =
            Acted { name: act.name.clone(), ok: refusal.is_none(), why: refusal.unwrap_or_default(), tick: board.tick };
        board.log.rulings.push(wire::Ruling { agent: act.agent.0, acted: Some(acted.clone()) });
        board.seats[act.agent.index()].acted = Some(Arc::new(acted));
        Ok(())
    }

    /// Gives the reason, if the action is refused.
    fn ask(&self, function: &Function, act: &Act) -> Result<Option<String>, Error> {
        let lua = self.sandbox.lua();
        let call = || {
            let mut arguments = (&self.game, self.handle(Some(Thing::Agent(act.agent)))?).into_lua_multi(lua)?;
            for argument in &act.arguments {
                arguments.push_back(match argument {
                    game::Value::Number(number) => Value::Number(number + 0.0),
                    game::Value::Text(text) => text.as_str().into_lua(lua)?,
                    game::Value::Truth(truth) => Value::Boolean(*truth),
                    game::Value::List(_) | game::Value::Record(_) => Value::Nil,
                });
            }
            function.call::<(Value, Value)>(arguments)
        };
        match call().map_err(|error| self.sandbox.explain(&error))? {
            (Value::Boolean(false), Value::Nil) => Ok(Some("refused".into())),
            (Value::Boolean(false), why) => {
                api::read_short_text(&Field::named(&self.file, "its reason", why)).map(Some)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn run_timers(&self) -> Result<(), Error> {
        let tick = self.shared.board().tick;
        let due = self.shared.timers().take_due(tick);
        for Timer { function, period } in due {
            let answer = function.call::<Value>(&self.game);
            let answer = answer.map_err(|error| self.blame(self.sandbox.explain(&error), &function, "a timer"))?;
            if let Some(ticks) = period.filter(|_| answer.as_boolean() != Some(false)) {
                self.shared.timers().set(tick + ticks, Timer { function, period });
            }
            self.tell_of_new_deaths()?;
        }
        Ok(())
    }

    fn handle(&self, thing: Option<Thing>) -> mlua::Result<Value> {
        thing.map_or(Ok(Value::Nil), |thing| self.shared.handles().of(thing, self.sandbox.lua()).map(Value::UserData))
    }

    fn call_hook(&self, hook: Hook, things: &[Option<Thing>]) -> Result<(), Error> {
        let Some(function) = self.hooks.functions.get(&hook) else { return Ok(()) };
        let call = || {
            let handles: MultiValue = things.iter().map(|&thing| self.handle(thing)).collect::<mlua::Result<_>>()?;
            function.call::<()>((&self.game, handles))
        };
        call().map_err(|error| self.blame(self.sandbox.explain(&error), function, &format!("the hook {}", hook.name())))
    }

    /// Adds when the error came. One that has no line gets the function's first.
    fn blame(&self, error: Error, function: &Function, what: &str) -> Error {
        let unplaced = error.message.strip_prefix(&self.file).and_then(|rest| rest.strip_prefix(": "));
        let message = match (unplaced, place_of(function)) {
            (Some(reason), Some(place)) => format!("{place}: {reason}"),
            _ => error.message,
        };
        let tick = self.shared.board().tick;
        Error { message: format!("{message} (in {what}, at tick {tick} with seed {})", self.seed), help: error.help }
    }
}
