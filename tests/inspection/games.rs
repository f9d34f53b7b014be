//! A recorded game, and what is made of it.

use std::fs::File;

use muss_protocol::recording::{Moment, RELEASE, Reader, Writer};
use serde_json::{Value, json};

use crate::support::{Folder, agent};

/// Ada fetches a gem for two points, and asks to sing too soon and then in time. Bob is struck down and comes back
/// elsewhere, and later is taken out of play alive.
const ERRAND: &str = r#"local text = "gem"
return {
  name = "errand", time_limit = 20, level = { size = { 40, 40 } },
  society = { { name = "blue" }, { name = "red" } },
  roles = { singer = { actions = { "sing" } } },
  agents = {
    { name = "ada", association = "blue", role = "singer", at = { 0, 0 }, brain = "singer.lua" },
    { name = "bob", association = "red", at = { 12, -12 }, brain = "idle" },
  },
  zones = {
    { name = "home", side = "blue", at = { 0, 10 }, radius = 2 },
    { name = "trap", at = { -10, 0 }, size = { 4, 2 }, hidden = true },
  },
  objects = { { name = "gem", at = { 0, 4 } } },
  game = {
    start = function(game)
      game:after(0.5, function() game:kill("bob") end)
      game:after(1.5, function() game:respawn("bob", { after = 60 }) end)
    end,
    died = function(game, agent) game:respawn(agent, { after = 0.5, at = { -12, -12 } }) end,
    touched = function(game, agent, object) game:give(agent, object) end,
    entered = function(game, agent)
      game:score(agent.side, 2)
      game:count(agent, text)
      game:note(text .. " is home")
      game:after(0.23, function() game:finish({ winner = "blue", reason = text .. " was fetched" }) end)
    end,
    tick = function(game) game:plot(text, game:agent("ada").z) end,
    actions = { sing = function(game, agent) return agent.carrying ~= nil, "no " .. text end },
  },
}"#;
const SINGER: &str = r#"return function(know) return { goal = { "go-to", 0, 12 }, act = { "sing", "la", 3 } } end"#;

fn errand(text: &str) -> (Folder, Value) {
    let scenario = ERRAND.replacen(r#""gem""#, &format!("[[{text}]]"), 1);
    let folder = Folder::default().with("errand.lua", scenario).with("singer.lua", SINGER);
    let summary = folder.run("run errand.lua --in-process --json --record match.mcap").json();
    (folder, summary)
}

/// The heading first, and each row with its cells joined by spaces.
fn table(folder: &Folder, name: &str) -> Vec<String> {
    let text = folder.read(&format!("match-csv/{name}.csv"));
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn the_tables_of_a_game_agree_with_its_summary() {
    let (folder, summary) = errand("gem");
    folder.run("export match.mcap").ok();
    let ticks = summary["ticks"].as_u64().unwrap();
    let end = format!("{ticks} {:.3}", ticks as f64 / 30.0);
    let scores = table(&folder, "scores");
    assert_eq!(scores[..3], ["tick time side score", "0 0.000 blue 0", "0 0.000 red 0"]);
    assert_eq!(scores[scores.len() - 2..], [format!("{end} blue 2"), format!("{end} red 0")]);

    let objects = table(&folder, "objects");
    assert_eq!(objects[..2], ["tick time name kind side x y z carrier", "0 0.000 gem gem  0.000 0.000 4.000 "]);
    assert!(objects.last().unwrap().starts_with(&end) && objects.last().unwrap().ends_with(" ada"));

    let plots = table(&folder, "plots");
    assert_eq!((plots[0].as_str(), plots.len() as u64), ("tick time series value", ticks + 1));
    let last: f64 = plots.last().unwrap().strip_prefix(&format!("{end} gem ")).unwrap().parse().unwrap();
    assert!((last - agent(&summary, "ada")["position"][2].as_f64().unwrap()).abs() < 1e-4);

    assert!(matches!(&table(&folder, "notes")[..], [_, note] if note.ends_with(" gem is home")));
    let actions = table(&folder, "actions");
    assert!(actions[1].ends_with("ada sing la;3 false no gem"), "{actions:?}");
    assert!(actions.last().unwrap().ends_with("ada sing la;3 true "), "{actions:?}");
    assert_eq!(table(&folder, "metrics"), ["agent metric value", "ada gem 1"]);
    let agents = table(&folder, "agents");
    assert!(agents[0].ends_with("role deaths") && agents[1].ends_with("singer 0") && agents[2].ends_with("  1"));
    // Its own tables count as an earlier output.
    folder.run("export match.mcap").ok();
}

#[test]
fn a_match_with_no_game_has_no_tables_of_one() {
    let (folder, _) = crate::recorded("duel --ticks 3");
    assert_eq!(folder.run("export match.mcap").ok().out.lines().count(), 5);
}

#[test]
fn the_report_of_a_game_has_its_results_and_draws_no_line_across_a_respawn() {
    let (folder, _) = errand("gem");
    folder.run("report match.mcap").ok();
    let page = folder.read("match.html");
    let headings = ["Scores over time", "Notes", "Plots", "Metrics", "Actions"].map(|title| format!("<h2>{title}<"));
    let result = ["victory for blue", "blue 2 · red 0 · gem was fetched", "gem is home", "refused: no gem", "singer"];
    let map = ["<title>home<", "trap (hidden)", "the game kills bob", "out of play from 0.5 to 1.0 s"];
    for words in headings.iter().map(String::as_str).chain(result).chain(map) {
        assert!(page.contains(words), "{words}");
    }
    let track = page.split("<title>bob</title>").nth(1).unwrap().split("<circle").next().unwrap();
    let legs: Vec<_> = track.split_inclusive("/>").collect();
    assert!(legs.len() == 2 && !legs[0].contains("-12.0,") && !legs[1].contains(" 12.0,"), "{track}");
}

#[test]
fn why_tells_of_each_death_and_of_what_came_of_actions() {
    let (folder, _) = errand("gem");
    let bob = folder.run("replay match.mcap --why bob").ok().err;
    assert!(bob.contains("bob is killed by the game at tick 15, and is back at tick 30"), "{bob}");
    let ada = folder.run("replay match.mcap --why ada").ok().err;
    assert!(ada.contains("ada's action sing is refused as no gem") && ada.contains("sing is done"), "{ada}");
    assert!(!folder.run("replay match.mcap --why ada --at-tick 5").ok().err.contains("is done"));
}

#[test]
fn a_games_text_stays_text() {
    let (folder, _) = errand("=1+1<script>'\"&");
    folder.run("report match.mcap").ok();
    let page = folder.read("match.html");
    assert!(!page.contains("<script") && page.matches("&lt;script&gt;&#39;&quot;&amp;").count() >= 6);
    folder.run("export match.mcap").ok();
    for name in ["plots", "notes", "metrics"] {
        assert!(table(&folder, name)[1].contains(" '=1+1<script>'\"&"), "{name}");
    }
}

#[test]
fn a_game_verifies_without_its_files_and_an_edited_one_does_not() {
    let (played, summary) = errand("gem");
    let folder = Folder::default().with("match.mcap", std::fs::read(played.path("match.mcap")).unwrap());
    assert_eq!(folder.run("replay match.mcap --verify --json").json(), summary);
    type Edit = fn(&mut Moment);
    let edits: [(Edit, &str); 3] = [
        (|moment| moment.game.iter_mut().for_each(|game| game.scores[1].points = 9.0), "in the game"),
        (|moment| moment.tick.notes.clear(), "in the game"),
        (|moment| moment.tick.acts.clear(), "in ada's action"),
    ];
    for (edit, difference) in edits {
        let mut reader = Reader::open(&folder.path("match.mcap")).unwrap();
        let mut writer =
            Writer::new(File::create(folder.path("edited.mcap")).unwrap(), RELEASE, reader.plan()).unwrap();
        for mut moment in reader.by_ref() {
            edit(&mut moment);
            writer.write(&moment).unwrap();
        }
        writer.finish(reader.summary_json().unwrap().into()).unwrap();
        folder.run("replay edited.mcap --verify").fails(1, &[difference]);
    }
}

/// It is a match of `ERRAND`.
#[test]
fn a_version_2_recording_opens_and_verifies() {
    let folder = Folder::default().with("old.mcap", include_bytes!("../fixtures/recording-v2.mcap"));
    let summary = folder.run("replay old.mcap --verify --json").json();
    assert_eq!((&summary["scores"], &summary["reason"]), (&json!({ "blue": 2, "red": 0 }), &json!("gem was fetched")));
    let last = Reader::open(&folder.path("old.mcap")).unwrap().last().unwrap();
    assert_eq!(last.game.unwrap().reason, "gem was fetched");
    for command in ["report", "export"] {
        assert!(!folder.run(&format!("{command} old.mcap")).ok().err.contains("warning"));
    }
}
