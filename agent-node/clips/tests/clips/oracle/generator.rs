//! Makes random rule programs from a seed.

use oorandom::Rand32;

/// Few values, so that patterns often match and joins often succeed.
const VALUES: [&str; 4] = ["0", "1", "2", "3"];
const SALIENCES: [i32; 5] = [0, 0, 0, 5, -5];

/// Every firing prints one line, and the run halts after forty.
const PREAMBLE: &str = "(defmodule MAIN (export ?ALL))
(deftemplate item (slot a (default 0)) (slot b (type INTEGER) (range 0 9)) (multislot tags))
(deftemplate link (slot a (default 1)) (slot b (default-dynamic (+ 1 1))))
(defglobal ?*firings* = 0)
(deffunction next (?n) (mod (+ ?n 1) 4))
(deffunction note (?rule $?values)
  (printout t ?rule \" \" ?values crlf)
  (if (>= (bind ?*firings* (+ ?*firings* 1)) 40) then (halt)))
";

pub(super) struct Random(Rand32);

impl Random {
    pub(super) fn new(seed: u64) -> Random {
        Random(Rand32::new(seed))
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.0.rand_range(0..bound as u32) as usize
    }

    pub(super) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}

#[derive(Clone, Default)]
struct Bound {
    singles: Vec<String>,
    multiples: Vec<String>,
    /// Each address, and whether its fact has slots.
    addresses: Vec<(String, bool)>,
}

struct Generator {
    random: Random,
    bound: Bound,
    names: usize,
    modular: bool,
    /// Gives each rule a salience of its own, so that fewer firings are tied.
    ranked: bool,
}

pub(crate) fn program(seed: u64) -> String {
    let mut random = Random::new(seed);
    let modular = random.below(5) == 0;
    let ranked = random.below(2) == 0;
    Generator { random, bound: Bound::default(), names: 0, modular, ranked }.program()
}

impl Generator {
    fn program(&mut self) -> String {
        let mut text = format!("{PREAMBLE}(deffacts start (p 0) (q 0 1) (row) {})\n", self.some(3, 9, Self::fact));
        if self.modular {
            text += "(defmodule OTHER (import MAIN ?ALL))\n";
        }
        if self.random.below(4) == 0 {
            text += "(defrule MAIN::turn (declare (salience 99)) => (note turn) (set-strategy breadth))\n";
        }
        (0..2 + self.random.below(5)).fold(text, |text, number| text + &self.rule(number))
    }

    fn some(&mut self, fewest: usize, most: usize, mut make: impl FnMut(&mut Self) -> String) -> String {
        let count = fewest + self.random.below(most - fewest + 1);
        (0..count).map(|_| make(self)).collect::<Vec<_>>().join(" ")
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("?{prefix}{}", self.names)
    }

    fn rule(&mut self, number: usize) -> String {
        self.bound = Bound::default();
        let module = if self.modular { self.random.pick(&["MAIN", "OTHER"]) } else { "MAIN" };
        let salience = if self.ranked { number as i32 } else { self.random.pick(&SALIENCES) };
        let focus = if self.modular && self.random.below(3) == 0 { " (auto-focus TRUE)" } else { "" };
        let logical =
            if self.random.below(5) == 0 { format!("(logical {}) ", self.conditions(1)) } else { String::new() };
        let conditions = self.conditions(0);
        let variables = [self.bound.singles.join(" "), self.bound.multiples.join(" / ")].join(" ");
        let actions = self.some(0, 3, Self::action);
        format!(
            "(defrule {module}::r{number} (declare (salience {salience}){focus})\n  {logical}{conditions}\n  \
             => (note r{number} {variables}) {actions})\n"
        )
    }

    fn conditions(&mut self, depth: usize) -> String {
        self.some(1, if depth == 0 { 3 } else { 2 }, |generator| generator.condition(depth))
    }

    /// The variables that `make` binds are not seen afterwards.
    fn enclosed(&mut self, make: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.bound.clone();
        let text = make(self);
        self.bound = outer;
        text
    }

    fn condition(&mut self, depth: usize) -> String {
        let inner = |generator: &mut Self| generator.enclosed(|generator| generator.condition(depth + 1));
        match self.random.below(if depth < 2 { 18 } else { 9 }) {
            0 if !self.bound.singles.is_empty() => format!("(test {})", self.comparison()),
            1..=4 if depth == 0 => {
                let address = self.fresh("f");
                let pattern = self.pattern();
                self.bound
                    .addresses
                    .push((address.clone(), pattern.starts_with("(item") || pattern.starts_with("(link")));
                format!("{address} <- {pattern}")
            }
            9 | 10 => format!("(not {})", inner(self)),
            11 => self.enclosed(|generator| format!("(not (and {}))", generator.conditions(depth + 1))),
            12 => self.enclosed(|generator| format!("(exists {})", generator.conditions(depth + 1))),
            13 => self
                .enclosed(|generator| format!("(forall {} {})", generator.pattern(), generator.conditions(depth + 1))),
            14 => format!("(or {} {})", inner(self), inner(self)),
            _ => self.pattern(),
        }
    }

    fn pattern(&mut self) -> String {
        match self.random.below(8) {
            0 | 1 => format!("(p {})", self.field()),
            2 | 3 => format!("(q {} {})", self.field(), self.field()),
            4 => format!("(row {})", self.some(1, 3, Self::part)),
            5 => format!("(item (b {}) (tags {}))", self.field(), self.some(0, 3, Self::part)),
            6 => format!("({} (a {}))", self.random.pick(&["item", "link"]), self.field()),
            _ => format!("(link (a {}) (b {}))", self.field(), self.field()),
        }
    }

    fn part(&mut self) -> String {
        match self.random.below(6) {
            0 | 1 => "$?".to_owned(),
            2 if !self.bound.multiples.is_empty() => format!("${}", self.random.pick(&self.bound.multiples)),
            2 | 3 => {
                let name = self.fresh("m");
                self.bound.multiples.push(name.clone());
                if self.random.below(4) == 0 { format!("${name}&:(< (length$ {name}) 2)") } else { format!("${name}") }
            }
            _ => self.field(),
        }
    }

    fn field(&mut self) -> String {
        let first = self.operand();
        let second = self.operand();
        match self.random.below(14) {
            0 => "?".to_owned(),
            1..=3 => first,
            4 => format!("~{first}"),
            5 => format!("{}|{second}", self.random.pick(&VALUES)),
            6 => format!("=(next {first})"),
            choice => {
                let name = self.fresh("v");
                self.bound.singles.push(name.clone());
                match choice {
                    7 => format!("{name}&:({} {name} {first})", self.random.pick(&["<", ">=", "neq"])),
                    8 => format!("{name}&~{first}|{second}"),
                    _ => name,
                }
            }
        }
    }

    fn operand(&mut self) -> String {
        if self.bound.singles.is_empty() || self.random.below(3) == 0 {
            return self.random.pick(&VALUES).to_owned();
        }
        self.random.pick(&self.bound.singles)
    }

    fn comparison(&mut self) -> String {
        format!("({} {} {})", self.random.pick(&["<", "<=", "<>", "=", "eq"]), self.operand(), self.operand())
    }

    fn value(&mut self) -> String {
        if self.random.below(3) == 0 { format!("(next {})", self.operand()) } else { self.operand() }
    }

    fn values(&mut self) -> String {
        if self.bound.multiples.is_empty() {
            return self.some(0, 3, Self::value);
        }
        format!("{} (subseq$ {} 1 3)", self.value(), self.random.pick(&self.bound.multiples))
    }

    fn fact(&mut self) -> String {
        match self.random.below(8) {
            0 | 1 => format!("(p {})", self.value()),
            2 | 3 => format!("(q {} {})", self.value(), self.value()),
            4 => format!("(row {})", self.values()),
            5 => format!("(item (a {}) (b {}) (tags {}))", self.value(), self.value(), self.values()),
            6 => format!("({} (a {}))", self.random.pick(&["item", "link"]), self.value()),
            _ => format!("(link (a {}) (b {}))", self.value(), self.value()),
        }
    }

    fn action(&mut self) -> String {
        match (self.random.below(10), self.bound.addresses.pop()) {
            (0..=2, Some((address, true))) => {
                let verb = self.random.pick(&["modify", "modify", "duplicate"]);
                format!("(if (fact-existp {address}) then ({verb} {address} (a {})))", self.value())
            }
            (0..=5, Some((address, _))) => format!("(retract {address})"),
            (6, _) if self.modular => self.random.pick(&["(focus OTHER)", "(focus OTHER MAIN)", "(return)"]).to_owned(),
            (7, _) => format!("(if {} then (assert {}) else (assert {}))", self.comparison(), self.fact(), self.fact()),
            (8, _) => {
                let query = self.random.pick(&["do-for-fact", "do-for-all-facts", "delayed-do-for-all-facts"]);
                format!("({query} ((?g item link)) (= ?g:a {}) (retract ?g))", self.operand())
            }
            _ => format!("(assert {})", self.fact()),
        }
    }
}
