//! Generated expressions have the same values, and fail in the same cases.

use super::generator::Random;
use super::{in_our_engine, in_real_clips};

const EXPRESSIONS: u64 = 3000;

/// Ways to write a value of each type. `@I` is an integer, `@N` any number, `@S` a symbol or string, `@M` a
/// multifield, `@B` a truth and `@A` any single value. Constants come first, and a blank line ends them.
const GRAMMAR: [(char, &str); 6] = [
    (
        'I',
        "0 ; 1 ; 2 ; 3 ; -4 ; 17\n\n\
         (+ @I @I) ; (- @I @I @I) ; (* @I @I) ; (div @N @N) ; (mod @I @I) ; (abs @I) ; (integer @N) ; (round @N) ; \
         (length$ @M) ; (str-length @S) ; (str-compare @S @S) ; (if @B then @I else @I) ; (factorial (mod @I 9)) ; \
         (progn (bind ?n 0) (loop-for-count (?i 2 5) (if (> ?i 4) then (break)) (bind ?n (+ ?n ?i))) ?n) ; \
         (progn (bind ?w 0) (while (< ?w 9) do (bind ?w (+ ?w 2))) ?w) ; (funcall max @I @I) ; \
         (progn (bind ?k 0) (foreach ?x (create$ a b c) (bind ?k (+ ?k ?x-index))) ?k)",
    ),
    (
        'N',
        "2 ; -3 ; 0.5 ; 2.5 ; -1.25 ; 1e3 ; 0.0001\n\n\
         @I ; (+ @N @N) ; (- @N @N) ; (* @N @N) ; (/ @N @N) ; (mod @N @N) ; (min @N @N) ; (max @N @N @N) ; (abs @N) ; \
         (float @N) ; (sqrt @N) ; (** @I 2) ; (deg-rad @N) ; (grad-deg @N) ; (+ (expand$ (create$ @N @N)) 1)",
    ),
    (
        'S',
        "a ; Bob ; \"a\" ; \"two words\" ; \"\" ; a-rather-long-symbol-name ; \"say \\\"né\\\"\"\n\n\
         (str-cat @A @A) ; (sym-cat x @A) ; (upcase @S) ; (lowcase @S) ; (cut @I @I @S) ; (implode$ @M) ; \
         (str-replace @S a @S) ; (type @A) ; (format nil \"%d|%5d|%-4d|%03d\" @N @I @I @I) ; \
         (format nil \"%f %8.2f %-9.1e %g %07.1f\" @N @N @N @N @N) ; (format nil \"%s%%%4s %x\" @S a (abs @I)) ; \
         (format nil \"%.6g %.6g %.6g\" (sin @N) (atan @N) (log @N)) ; (format nil \"%.6g %.6g\" (tanh @N) (acos @N))",
    ),
    (
        'M',
        "(create$) ; (create$ a) ; (create$ a b c a) ; (create$ 3 1 2.0 \"a\")\n\n\
         (create$ @A @M @A) ; (first$ @M) ; (rest$ @M) ; (subseq$ @M @I @I) ; (delete$ @M 1 @I) ; (insert$ @M @I @A @M) ; \
         (replace$ @M @I 2 @M) ; (delete-member$ @M @A a) ; (replace-member$ @M @A a) ; (explode$ (implode$ @M)) ; \
         (sort > @N @N @N @N) ; (union$ @M @M) ; (intersection$ @M @M) ; (difference$ @M @M) ; (others @A @M @A)",
    ),
    (
        'B',
        "TRUE ; FALSE\n\n\
         (< @N @N @N) ; (>= @N @N) ; (= @N @N) ; (<> @N @N @N) ; (eq @A @A) ; (neq @A @A @A) ; (eq @M @M) ; (not @B) ; \
         (and @B @B) ; (or @B @B) ; (evenp @I) ; (oddp @I) ; (numberp @A) ; (lexemep @A) ; (symbolp @A) ; (floatp @A) ; \
         (stringp @A) ; (integerp @A) ; (multifieldp @M) ; (subsetp @M @M)",
    ),
    (
        'A',
        "a ; 1 ; 2.0 ; \"a\"\n\n\
         @N ; @S ; @B ; (nth$ @I @M) ; (member$ @A @M) ; (str-index @S @S) ; (string-to-field (str-cat @N \" x\")) ; \
         (switch @A (case a then @A) (case 1 then @A) (default @A))",
    ),
];

const FUNCTIONS: &str = "(deffunction factorial (?n) (if (<= ?n 1) then (return 1)) (* ?n (factorial (- ?n 1))))
(deffunction cut (?from ?to ?text) (sub-string ?from ?to ?text))
(deffunction others (?first $?rest) ?rest)";

fn expand(text: &str, depth: usize, random: &mut Random) -> String {
    let mut pieces = text.split('@');
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |done, piece| {
        let (_, ways) = GRAMMAR.iter().find(|(kind, _)| piece.starts_with(*kind)).unwrap();
        let (constants, calls) = ways.split_once("\n\n").unwrap();
        let ways: Vec<&str> = if random.below(3) < depth { constants } else { calls }.split(" ; ").collect();
        done + &expand(random.pick(&ways), depth + 1, random) + &piece[1..]
    })
}

fn program(seed: u64) -> String {
    let mut random = Random::new(seed);
    let expression = expand(random.pick(&["@I", "@N", "@S", "@M", "@B", "@A"]), 0, &mut random);
    format!("{FUNCTIONS}\n(defrule show => (printout t {expression}))")
}

#[test]
fn generated_expressions_have_the_values_that_clips_gives() {
    let programs: Vec<String> = (0..EXPRESSIONS).map(program).collect();
    let Some(results) = in_real_clips(&programs, &[]) else { return };
    let mut differences = Vec::new();
    for (program, real) in programs.iter().zip(&results) {
        let ours = in_our_engine(program);
        let both_fail = !ours.error.is_empty() && !real.error.is_empty();
        if !both_fail && (&ours.error, &ours.printed) != (&real.error, &real.printed) {
            differences.push(format!("{}\n  ours: {ours:?}\n  real: {real:?}", program.lines().last().unwrap()));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    let failing = results.iter().filter(|real| !real.error.is_empty()).count() as u64;
    assert!(failing * 4 < EXPRESSIONS, "{failing} expressions fail, so they compare too little");
}
