//! The built-in functions that read or change the engine.

use super::actions::is_heard;
use super::machine::Machine;
use super::slab::Id;
use crate::compile::fact::literal;
use crate::error::Fault;
use crate::functions::{ANY, Builtin, command, format};
use crate::program::Strategy;
use crate::program::expression::Callee;
use crate::value::Value;
use oorandom::Rand32;

type Reply = Result<Value, Fault>;

pub(crate) static COMMANDS: &[Builtin] = &[
    command("retract", 1, ANY, retract),
    command("assert-string", 1, 1, assert_string),
    command("str-assert", 1, 1, assert_string),
    command("fact-existp", 1, 1, |machine, values| Ok(Value::boolean(machine.live_fact(&values[0])?.is_some()))),
    command("fact-index", 1, 1, |machine, values| {
        Ok(Value::Integer(machine.live_fact(&values[0])?.map_or(-1, |address| address.index as i64)))
    }),
    command("fact-relation", 1, 1, |machine, values| {
        let fact = machine.live_fact(&values[0])?;
        Ok(fact.map_or(Value::FALSE, |address| Value::Symbol(machine.template_of(address.id).name.clone())))
    }),
    command("fact-slot-names", 1, 1, fact_slot_names),
    command("fact-slot-value", 2, 2, fact_slot_value),
    command("get-fact-list", 0, 0, |machine, _| {
        let facts = machine.list_facts()?;
        Ok(Value::Multifield(facts.into_iter().map(|fact| Value::Fact(machine.state.address(fact))).collect()))
    }),
    command("halt", 0, 0, |machine, _| {
        machine.halted = true;
        Ok(Value::Void)
    }),
    command("focus", 1, ANY, focus),
    command("get-focus", 0, 0, |machine, _| Ok(module_name(machine, machine.state.focus.last().copied()))),
    command("pop-focus", 0, 0, |machine, _| {
        let module = machine.state.focus.pop();
        Ok(module_name(machine, module))
    }),
    command("get-focus-stack", 0, 0, |machine, _| {
        let modules = machine.state.focus.iter().rev();
        Ok(Value::Multifield(modules.map(|&module| module_name(machine, Some(module))).collect()))
    }),
    command("clear-focus-stack", 0, 0, |machine, _| {
        machine.state.focus.clear();
        Ok(Value::Void)
    }),
    command("get-strategy", 0, 0, |machine, _| Ok(Value::symbol(machine.state.settings.strategy.name()))),
    command("set-strategy", 1, 1, |machine, values| {
        let earlier = machine.state.settings.strategy;
        machine.set_strategy(Strategy::named(values[0].text()?)?)?;
        Ok(Value::symbol(earlier.name()))
    }),
    command("get-fact-duplication", 0, 0, |machine, _| Ok(Value::boolean(machine.state.settings.duplicate_facts))),
    command("set-fact-duplication", 1, 1, |machine, values| set(&mut machine.state.settings.duplicate_facts, values)),
    command("get-dynamic-constraint-checking", 0, 0, |machine, _| {
        Ok(Value::boolean(machine.state.settings.check_constraints))
    }),
    command("set-dynamic-constraint-checking", 1, 1, |machine, values| {
        set(&mut machine.state.settings.check_constraints, values)
    }),
    command("gensym", 0, 0, gensym),
    command("gensym*", 0, 0, gensym),
    command("setgen", 1, 1, |machine, values| {
        machine.state.next_gensym = values[0].integer()?;
        Ok(values[0].clone())
    }),
    command("random", 0, 2, random),
    command("seed", 1, 1, |machine, values| {
        machine.state.random = Rand32::new(values[0].integer()? as u64);
        Ok(Value::Void)
    }),
    command("format", 2, ANY, print_formatted),
    command("funcall", 1, ANY, |machine, values| {
        let callee = machine.function_named(&values[0])?;
        machine.invoke_indirectly(callee, &values[1..])
    }),
    command("sort", 1, ANY, |machine, values| {
        let out_of_order = machine.function_named(&values[0])?;
        let fields = machine.admit(Value::flatten(&values[1..]))?;
        Ok(Value::flatten(&sort(machine, out_of_order, fields.fields())?))
    }),
];

fn set(setting: &mut bool, values: &[Value]) -> Reply {
    Ok(Value::boolean(std::mem::replace(setting, values[0].is_true())))
}

fn retract(machine: &mut Machine, values: &[Value]) -> Reply {
    for value in values {
        if value.as_text() == Some("*") {
            let all: Vec<_> = machine.list_facts()?.into_iter().map(|fact| machine.state.address(fact)).collect();
            all.into_iter().try_for_each(|address| machine.retract(address))?;
        } else if let Some(address) = machine.live_fact(value)? {
            machine.retract(address)?;
        }
    }
    Ok(Value::Void)
}

fn assert_string(machine: &mut Machine, values: &[Value]) -> Reply {
    let text = values[0].text()?;
    machine.spend(text.len())?;
    let fact = literal(machine.program, text).map_err(Fault::unplaced)?;
    fact.map_or(Ok(Value::FALSE), |fact| machine.assert_constant(&fact))
}

fn existing(machine: &mut Machine, fact: &Value) -> Result<Id, Fault> {
    let address = machine.live_fact(fact)?;
    Ok(address.ok_or_else(|| format!("the fact {fact} has been retracted"))?.id)
}

/// The name of the one slot of an ordered fact.
const IMPLIED: &str = "implied";

fn fact_slot_names(machine: &mut Machine, values: &[Value]) -> Reply {
    let fact = existing(machine, &values[0])?;
    Ok(Value::Multifield(match &machine.template_of(fact).slots {
        Some(slots) => slots.iter().map(|slot| Value::Symbol(slot.name.clone())).collect(),
        None => [Value::symbol(IMPLIED)].into(),
    }))
}

fn fact_slot_value(machine: &mut Machine, values: &[Value]) -> Reply {
    let fact = existing(machine, &values[0])?;
    let (template, fields) = (machine.template_of(fact), &machine.state.facts[fact].values);
    match &values[1] {
        Value::Symbol(name) if template.slots.is_none() && &**name == IMPLIED => Ok(Value::flatten(fields)),
        Value::Symbol(name) => Ok(fields[template.slot(name)?.0].clone()),
        other => Err(other.is_not("the name of a slot").into()),
    }
}

fn focus(machine: &mut Machine, modules: &[Value]) -> Reply {
    for name in modules.iter().rev() {
        machine.push_focus(machine.program.module(name.text()?)?)?;
    }
    Ok(Value::TRUE)
}

fn module_name(machine: &Machine, module: Option<usize>) -> Value {
    module.map_or(Value::FALSE, |module| Value::Symbol(machine.program.modules[module].name.clone()))
}

fn gensym(machine: &mut Machine, _: &[Value]) -> Reply {
    let number = machine.state.next_gensym;
    machine.state.next_gensym = number.wrapping_add(1);
    Ok(Value::symbol(&format!("gen{number}")))
}

fn random(machine: &mut Machine, bounds: &[Value]) -> Reply {
    let (low, high) = match bounds {
        [] => (0, i32::MAX.into()),
        [low, high] if low.integer()? <= high.integer()? => (low.integer()?, high.integer()?),
        _ => return Err(Fault::new("random takes no arguments, or a lower and an upper bound")),
    };
    let random = &mut machine.state.random;
    let bits = u128::from(random.rand_u32()) << 32 | u128::from(random.rand_u32());
    let offset = (bits * (u128::from(high.abs_diff(low)) + 1)) >> 64;
    Ok(Value::Integer(low.wrapping_add_unsigned(offset as u64)))
}

fn print_formatted(machine: &mut Machine, values: &[Value]) -> Reply {
    let template = values[1].text()?;
    machine.spend(template.len())?;
    let text = format::format(template, &values[2..]).map_err(|message| format!("format: {message}"))?;
    if is_heard(&values[0])? {
        machine.state.output.print(&text);
    }
    Ok(Value::string(&text))
}

/// A merge sort of our own, because the comparison can fail or be inconsistent.
fn sort(machine: &mut Machine, out_of_order: Callee, fields: &[Value]) -> Result<Vec<Value>, Fault> {
    if fields.len() < 2 {
        return Ok(fields.to_vec());
    }
    let (left, right) = fields.split_at(fields.len().div_ceil(2));
    machine.descend()?;
    let mut left = sort(machine, out_of_order, left)?.into_iter().peekable();
    let mut right = sort(machine, out_of_order, right)?.into_iter().peekable();
    machine.depth -= 1;
    let mut merged = Vec::with_capacity(fields.len());
    while let (Some(first), Some(second)) = (left.peek(), right.peek()) {
        let swap = machine.invoke_indirectly(out_of_order, &[first.clone(), second.clone()])?.is_true();
        merged.extend(if swap { right.next() } else { left.next() });
    }
    merged.extend(left.chain(right));
    Ok(merged)
}
