//! Actions that send messages.

use super::{Answer, DONE, give, number, wrong};
use crate::{
    agent::{
        intention::Until,
        machine::{AWAITED, Effect, Machine, Outcome, Stop, with_source},
    },
    host::Message,
    term::{Term, Text},
};

pub(super) fn my_name(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    give(machine, &arguments[0], Term::Atom(machine.agent.name.clone()))
}

/// The fourth argument of a question gets its answer, and a fifth is a timeout. That of any other message is the id of
/// the one that it answers.
pub(super) fn send(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let [to, performative, content, more @ ..] = arguments else { return DONE };
    let receivers: Vec<&Term> = if to.is_list() { to.items().collect() } else { vec![to] };
    let mut message = compose(machine, performative, content)?;
    let is_question = matches!(&*message.performative, "askOne" | "askAll" | "askHow");
    match more {
        [answer, timeout @ ..] if is_question => {
            if receivers.is_empty() {
                return give(machine, answer, Term::Nil);
            }
            let id = Text::from(format!("{AWAITED}{}", machine.agent.next_serial()).as_str());
            message.id = Some(id.clone());
            let until = Until::Answers { id, from: to.is_list().then_some(receivers.len()), received: Vec::new() };
            let wait = machine.wait(until, timeout.first().map(number).transpose()?, Some(answer.clone()));
            machine.cause(Effect::Wait(wait))?;
        }
        [id, ..] => message.in_reply_to = Some(id.as_text().ok_or_else(|| wrong(id, "the id of a message"))?.clone()),
        [] => {}
    }
    for receiver in receivers {
        let name = receiver.functor().or(receiver.as_text()).ok_or_else(|| wrong(receiver, "an agent's name"))?;
        let name = if &**name == "self" { &machine.agent.name } else { name };
        transmit(machine, Message { receiver: Some(name.clone()), ..message.clone() })?;
    }
    DONE
}

pub(super) fn broadcast(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let message = compose(machine, &arguments[0], &arguments[1])?;
    transmit(machine, message).and(DONE)
}

fn compose(machine: &Machine, performative: &Term, content: &Term) -> Outcome<Message> {
    let name = performative.functor().filter(|_| performative.is_literal() && performative.is_ground());
    let name = name.ok_or_else(|| wrong(performative, "a performative"))?;
    let parameters = performative.annotations().items().cloned().collect();
    Ok(Message { parameters, ..Message::new(&machine.agent.name, name, content.clone()) })
}

fn transmit(machine: &mut Machine, message: Message) -> Outcome<()> {
    const STEPS_PER_MESSAGE: u64 = 20;
    machine.spend(STEPS_PER_MESSAGE + message.content.size() as u64)?;
    machine.host.send(message).map_err(|failure| Stop::Failure(Box::new(failure)))
}

pub(super) fn add_nested_source(inputs: &[Term]) -> Outcome<Term> {
    Ok(with_source(&inputs[0], &inputs[1]))
}

pub(super) fn without_source(term: &Term) -> Term {
    match term.is_list() {
        true => Term::list(term.items().map(without_source)),
        false => term.keep_annotations(|annotation| !annotation.is_source()),
    }
}
