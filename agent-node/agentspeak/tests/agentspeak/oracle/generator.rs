//! Writes random programs in the subset that both dialects have.
//!
//! Python finds beliefs in the order of a hash set, so a query here has one answer, or its answers are counted or sorted.
//! A plan posts only goals and beliefs of a higher level, so every program ends.

use oorandom::Rand32;

const LEVELS: u32 = 5;

struct Generator {
    random: Rand32,
    level: u32,
    /// The variables that hold numbers at this point of the plan.
    numbers: Vec<String>,
    variables_made: u32,
}

pub(crate) fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rand32::new(seed), level: 0, numbers: Vec::new(), variables_made: 0 };
    let mut text = String::from(
        "count(0). mark(1). mark(4). price(fig, 4). price(yam, 7)[fresh]. price(\"nut\", 2).
        cheap(Item, Most) :- price(Item, Price) & Price <= Most.
        total([], 0) :- true.
        total([Head | Tail], Sum) :- total(Tail, Rest) & Sum = Head + Rest.\n",
    );
    for _ in 0..4 + generator.below(3) {
        text += &format!("!g{}({}, _).\n", generator.below(2), generator.below(9));
    }
    for level in 0..LEVELS {
        generator.level = level;
        text += &generator.plans();
    }
    text
}

impl Generator {
    fn below(&mut self, bound: u32) -> u32 {
        self.random.rand_range(0..bound)
    }

    fn pick<T: ToString>(&mut self, choices: &[T]) -> String {
        choices[self.below(choices.len() as u32) as usize].to_string()
    }

    fn variable(&mut self) -> String {
        self.variables_made += 1;
        format!("V{}", self.variables_made)
    }

    /// A variable that the present step gives a number.
    fn new_number(&mut self) -> String {
        let variable = self.variable();
        self.numbers.push(variable.clone());
        variable
    }

    fn plans(&mut self) -> String {
        let level = self.level;
        let mut plans = String::new();
        for is_last in [false, false, true] {
            self.numbers = vec!["N".into()];
            let context = if is_last { "true".into() } else { self.condition(2) };
            let body = self.body(2);
            plans += &format!("+!g{level}(N, Out) : {context} <- {body}; Out = {}.\n", self.number(1));
        }
        for trigger in [format!("+b{level}(N)"), format!("-b{level}(N)"), format!("+?t{level}(N)")] {
            self.numbers = vec!["N".into()];
            plans += &format!("{trigger} : {} <- {}.\n", self.condition(1), self.body(1));
        }
        plans
    }

    /// A block's variables are not used after it.
    fn block(&mut self, depth: u32, variable: Option<&str>) -> String {
        let outer = self.numbers.clone();
        self.numbers.extend(variable.map(Into::into));
        let body = self.body(depth - 1);
        self.numbers = outer;
        body
    }

    fn body(&mut self, depth: u32) -> String {
        (0..=self.below(4)).map(|_| self.step(depth)).collect::<Vec<_>>().join("; ")
    }

    fn step(&mut self, depth: u32) -> String {
        let higher = self.level + 1 + self.below(2);
        let number = self.number(2);
        let small = format!("{} mod 5", self.whole());
        let list = self.list();
        let free = self.variable();
        match self.below(if depth == 0 { 22 } else { 26 }) {
            0..=2 if higher < LEVELS => format!("!g{higher}({small}, {})", self.new_number()),
            3 if higher < LEVELS => format!("!!g{higher}({small}, _)"),
            4 | 5 => format!("+b{higher}({small})"),
            6 => format!("-b{higher}({small})"),
            7 => format!("?count({free}); -+count({free} + 1); ?count({})", self.new_number()),
            8 => format!("-+mark({})", self.below(6)),
            9 => format!("{} = {number}", self.new_number()),
            10 => format!(".findall(X{free}, b{higher}(X{free}), L{free}); .sort(L{free}, {free}); .print({free})"),
            11 => format!(
                ".count({}, {})",
                self.pick(&["mark(_)", "cheap(_, 4)", "price(_, _)[fresh]"]),
                self.new_number()
            ),
            12 => format!("{}({list}, {})", self.pick(&[".min", ".max", ".length", "?total"]), self.new_number()),
            13 => format!(
                ".concat({list}, {}, {free}); .nth(1, {free}, {}); .print({free})",
                self.list(),
                self.new_number()
            ),
            14 => format!(".concat(\"a\", b, \"c d\", {free}); .print({free}, f({free}))"),
            15 => format!("{list} = [{} | {free}]; .print({free})", self.new_number()),
            // Two waits that end together would be a race, so each has a length of its own.
            16 => format!("?count({free}); -+count({free} + 1); .wait(({free} * 9973 + {}) * 1000)", self.below(9973)),
            17 if self.below(4) == 0 => format!("?t{higher}({small})"),
            18 if self.below(9) == 0 => format!("0 + {}", self.comparison()),
            22 | 23 => format!(
                "if ({}) {{ {} }} else {{ {} }}",
                self.condition(2),
                self.block(depth, None),
                self.block(depth, None)
            ),
            24 => {
                let answers = [format!(".member({free}, {list})"), format!(".range(2, {free})")];
                format!("for ({}) {{ {} }}", self.pick(&answers), self.block(depth, Some(&free)))
            }
            25 => format!(
                "?count(K{free}); -+count(K{free} + 1); +round(K{free}, 0); while (round(K{free}, {free}) & {free} < 2) \
                {{ -round(K{free}, _); +round(K{free}, {free} + 1); {} }}",
                self.block(depth, Some(&free))
            ),
            _ => format!(".print({higher}, {number}, {})", self.term(2)),
        }
    }

    fn whole(&mut self) -> String {
        let number = self.pick(&self.numbers.clone());
        format!("({number} div 1 + {})", self.below(5))
    }

    fn number(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 2 } else { 6 }) {
            0 => self.pick(&["0", "1", "2", "7", "0.5", "12"]),
            1 => self.pick(&self.numbers.clone()),
            2 => format!("{} {} {}", self.number(depth - 1), self.pick(&["+", "-"]), self.number(depth - 1)),
            3 => format!(
                "({}) {} {}",
                self.number(depth - 1),
                self.pick(&["*", "/", "div", "mod"]),
                self.pick(&[2, 3, -4])
            ),
            4 => format!("-({})", self.number(depth - 1)),
            _ => format!("-({} mod 4) ** 2", self.whole()),
        }
    }

    /// Python leaves an expression in a list as it is, so a list has none.
    fn list(&mut self) -> String {
        let items: Vec<_> = (0..=self.below(3)).map(|_| self.number(0)).collect();
        format!("[{}]", items.join(", "))
    }

    fn term(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 3 } else { 5 }) {
            0 => self.pick(&["oak", "\"two words\"", "true", "~wet", "[]", "cup[hot]"]),
            1 => self.number(0),
            2 => self.list(),
            3 => format!("[{}, {}]", self.term(depth - 1), self.term(depth - 1)),
            _ => format!("f({}, {})", self.term(depth - 1), self.number(1)),
        }
    }

    fn comparison(&mut self) -> String {
        format!("{} {} {}", self.number(1), self.pick(&["<", "<=", ">", ">=", "==", "\\=="]), self.number(1))
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 6 } else { 9 }) {
            0 | 1 => self.comparison(),
            2 => format!("b{}({} mod 5)", self.below(LEVELS), self.whole()),
            3 => format!("cheap({}, {})", self.pick(&["fig", "yam", "_"]), self.number(0)),
            4 => format!("{}({})", self.pick(&[".number", ".list", ".string", ".atom", ".ground"]), self.term(0)),
            5 => format!(".member({}, {})", self.number(0), self.list()),
            6 => format!("not ({})", self.condition(depth - 1)),
            _ => format!("({} {} {})", self.condition(depth - 1), self.pick(&["&", "|"]), self.condition(depth - 1)),
        }
    }
}
