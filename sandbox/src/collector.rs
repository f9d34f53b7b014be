//! Collects garbage at moments that follow from the script alone.
//!
//! Luau paces its own collector by the clock, and that would show in weak tables and in the memory in use. So it is
//! off, and a whole collection runs whenever the memory has grown by a set share.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mlua::Lua;

use crate::meter::Meter;

const LEAST_GROWTH: usize = 128 << 10;
const MAX_ROOM_FOR_GARBAGE: usize = 64 << 20;
/// Marking and sweeping this many bytes is one unit of work.
const BYTES_PER_WORK: usize = 2;

#[derive(Default)]
pub(crate) struct Collector {
    limit: usize,
    /// The memory of an empty state, which is mostly unused pages.
    at_start: usize,
    last_seen: AtomicUsize,
    next_collection: AtomicUsize,
}

impl Collector {
    pub(crate) fn start(lua: &Lua, limit: usize) -> mlua::Result<Self> {
        // Garbage is collected only between steps, so one step needs room for it beside the memory in use.
        lua.set_memory_limit(limit.saturating_add(limit.min(MAX_ROOM_FOR_GARBAGE)))?;
        let mut collector = Self { limit, ..Self::default() };
        collector.at_start = collector.collect(lua)?;
        Ok(collector)
    }

    /// Collects garbage if that is due. Returns how much the memory has grown since the last call.
    pub(crate) fn check(&self, lua: &Lua, meter: &Meter) -> mlua::Result<u64> {
        let used = lua.used_memory();
        let growth = used.saturating_sub(self.last_seen.load(Relaxed));
        self.last_seen.store(used, Relaxed);
        if used > self.next_collection.load(Relaxed) {
            let kept = self.collect(lua)?;
            meter.charge((kept.saturating_sub(self.at_start) / BYTES_PER_WORK) as u64);
            // As in Lua itself, a limit of 0 is none.
            if self.limit > 0 && kept > self.limit {
                meter.fail(out_of_memory(self.limit));
            }
        }
        Ok(growth as u64)
    }

    /// Returns the memory that is still in use.
    fn collect(&self, lua: &Lua) -> mlua::Result<usize> {
        let collected = lua.gc_collect();
        // A collection turns Luau's own pacing on again.
        lua.gc_stop();
        let kept = lua.used_memory();
        self.last_seen.store(kept, Relaxed);
        self.next_collection.store(kept + (kept / 4).max(LEAST_GROWTH), Relaxed);
        collected.map(|()| kept)
    }
}

pub(crate) fn out_of_memory(limit: usize) -> String {
    format!("the script needs more than {} MiB of memory", limit >> 20)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use crate::{Limits, Sandbox};

    const LIMITS: Limits = Limits { steps: 10_000_000, seconds: 5.0, memory_bytes: 8 << 20 };

    #[test]
    fn a_weak_table_is_emptied_at_the_same_moments_however_fast_the_script_runs() {
        let source = "local weak, moments = setmetatable({}, { __mode = 'v' }), {}
            for turn = 1, 100000 do
              if not weak[1] then weak[1] = {} table.insert(moments, turn) end
              local garbage = { turn, tostring(turn) }
              if turn % 5000 == 0 then pause() end
            end
            return table.concat(moments, ' ')";
        let [fast, slow] = [0, 3].map(|milliseconds| {
            let sandbox = Sandbox::new("weak.lua", 1, LIMITS).unwrap();
            let pause = sandbox.lua().create_function(move |_, ()| {
                std::thread::sleep(Duration::from_millis(milliseconds));
                Ok(())
            });
            sandbox.lua().globals().set("pause", pause.unwrap()).unwrap();
            sandbox.run(source).unwrap().to_string().unwrap()
        });
        assert!(fast.split(' ').count() > 10, "{fast}");
        assert_eq!(fast, slow);
    }

    #[test]
    fn garbage_does_not_count_towards_the_limit_on_memory_but_what_is_kept_does() {
        let run = |megabytes: u32| {
            let source = format!(
                "local kept = {{}} for i = 1, {megabytes} * 64 do kept[i] = table.create(1000, i) end
                for i = 1, 100 do local garbage = table.create(50000, i) end
                return #kept"
            );
            Sandbox::new("big.lua", 1, LIMITS).unwrap().run(&source).map(drop).map_err(|error| error.message)
        };
        assert_eq!(run(6), Ok(()));
        assert_eq!(run(10), Err("big.lua:1: the script needs more than 8 MiB of memory".into()));
    }
}
