//! Keeps addresses from showing in a script, because they differ from run to run.
//!
//! Lua names a table or function by its address, and orders such keys by it too. Here each gets a serial number as it
//! is made, which `tostring`, `pairs` and `next` use instead. Only Luau's C API tells when an object is made.
#![allow(unsafe_code)]

mod naming;
mod order;

use std::{
    ffi::{c_int, c_void},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use mlua::{Lua, Table, Value, ffi};
use rustc_hash::FxHashMap;

use crate::meter::Meter;

/// Lua gives the address of a userdata's contents, which follow a header of this size.
const USERDATA_HEADER_BYTES: usize = 16;

/// What the C functions of this module need. The Lua state owns it.
struct Objects {
    serials: Mutex<Serials>,
    meter: Arc<Meter>,
}

#[derive(Default)]
struct Serials {
    by_address: FxHashMap<usize, u64>,
    last: u64,
}

impl Serials {
    fn add(&mut self, address: usize) -> u64 {
        self.last += 1;
        self.by_address.insert(address, self.last);
        self.last
    }

    /// Of the object at this index of the stack. The few that Lua made at its start and keeps hidden get one now.
    unsafe fn of(&mut self, state: *mut ffi::lua_State, index: c_int) -> u64 {
        // SAFETY: the caller gives a valid index.
        let (kind, address) = unsafe { (ffi::lua_type(state, index), ffi::lua_topointer(state, index).addr()) };
        let header = if kind == ffi::LUA_TUSERDATA { USERDATA_HEADER_BYTES } else { 0 };
        let known = self.by_address.get(&(address - header)).copied();
        known.unwrap_or_else(|| self.add(address - header))
    }
}

impl Objects {
    /// # Safety
    /// `hide_addresses` has run on this state.
    unsafe fn of<'a>(state: *mut ffi::lua_State) -> &'a Self {
        unsafe { &*ffi::lua_getthreaddata(ffi::lua_mainthread(state)).cast::<Self>() }
    }

    /// Lua must not allocate while this is held.
    fn serials(&self) -> MutexGuard<'_, Serials> {
        self.serials.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn hide_addresses(lua: &Lua, meter: Arc<Meter>) -> mlua::Result<()> {
    let mut serials = Serials::default();
    number_library(&lua.globals(), &mut serials, 1)?;
    let objects = Arc::new(Objects { serials: Mutex::new(serials), meter });
    let address = Arc::as_ptr(&objects);
    lua.set_app_data(objects);
    // SAFETY: mlua drops its app data only after it has closed the state, and leaves the data of threads alone.
    unsafe {
        lua.exec_raw::<()>((), |state| {
            ffi::lua_setthreaddata(ffi::lua_mainthread(state), address as *mut c_void);
            (*ffi::lua_callbacks(state)).onallocate = Some(on_allocate);
            (*ffi::lua_callbacks(state)).onfree = Some(on_free);
        })?;
    }
    naming::replace_functions(lua)?;
    order::replace_functions(lua)
}

/// Numbers the objects that Lua starts with.
fn number_library(table: &Table, serials: &mut Serials, depth: u32) -> mlua::Result<()> {
    table.for_each(|_: Value, value: Value| {
        if value.is_table() || value.is_function() {
            serials.add(value.to_pointer().addr());
        }
        value.as_table().filter(|_| depth > 0).map_or(Ok(()), |library| number_library(library, serials, depth - 1))
    })
}

fn is_object(kind: c_int) -> bool {
    matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD | ffi::LUA_TUSERDATA)
}

unsafe extern "C-unwind" fn on_allocate(
    state: *mut ffi::lua_State,
    block: *mut c_void,
    _old_size: usize,
    _new_size: usize,
    _category: u8,
    kind: c_int,
    _tag: c_int,
) {
    if is_object(kind) {
        // SAFETY: `hide_addresses` set this callback.
        unsafe { Objects::of(state) }.serials().add(block.addr());
    }
}

unsafe extern "C-unwind" fn on_free(state: *mut ffi::lua_State, block: *mut c_void) {
    // SAFETY: `hide_addresses` set this callback.
    unsafe { Objects::of(state) }.serials().by_address.remove(&block.addr());
}

#[cfg(test)]
mod tests {
    use crate::{Limits, Sandbox};

    /// What a script returns, in several states that are alive at once and so have different addresses.
    fn result_of(source: &str) -> String {
        let limits = Limits { steps: 1_000_000, seconds: 5.0, memory_bytes: 8 << 20 };
        let sandboxes = [(); 4].map(|()| Sandbox::new("a.lua", 1, limits).unwrap());
        let results = sandboxes.each_ref().map(|sandbox| sandbox.run(source).unwrap().to_string().unwrap());
        assert!(results.iter().all(|result| *result == results[0]), "{results:#?}");
        results[0].clone()
    }

    const KEYS: &str = "local t, seen = {}, {}
        for i = 1, 40 do
          for garbage = 1, 500 do local _ = {} end
          local keys = { {}, function() return i end, coroutine.create(print), newproxy() }
          t[keys[i % 4 + 1]] = i
        end";

    #[test]
    fn pairs_and_next_give_objects_in_the_order_in_which_they_were_made() {
        let in_order: Vec<_> = (1..=40).map(|number| number.to_string()).collect();
        for walk in ["pairs(t)", "next, t"] {
            let source = format!("{KEYS} for key, i in {walk} do t[key] = nil table.insert(seen, i) end");
            assert_eq!(result_of(&format!("{source} return table.concat(seen, ' ')")), in_order.join(" "), "{walk}");
        }
    }

    #[test]
    fn a_table_with_keys_of_every_type_is_walked_whole() {
        let mixed = format!("{KEYS} t[1], t[2], t[-0.5], t.b, t.a, t[true], t[math.abs] = 1, 2, 3, 4, 5, 6, 7");
        let order =
            result_of(&format!("{mixed} for _, i in pairs(t) do table.insert(seen, i) end return table.concat(seen)"));
        assert!(order.starts_with("3125467123"), "{order}");
        assert_eq!(result_of(&format!("{mixed} local sum = 0 for _, i in next, t do sum += i end return sum")), "848");
    }

    #[test]
    fn pairs_skips_a_key_that_is_removed_on_the_way() {
        let source = "local a, b, c, seen = {}, {}, {}, '' local t = { [c] = 'c', [b] = 'b', [a] = 'a' }
            for _, name in pairs(t) do t[b] = nil seen ..= name end return seen";
        assert_eq!(result_of(source), "ac");
    }

    #[test]
    fn an_object_has_one_name_of_its_own_in_every_run() {
        let names = result_of(
            "local a, b = {}, {} local shown = setmetatable({}, { __tostring = function() return 'shown' end })
            return table.concat({ tostring(a), `{a}`, tostring(b), tostring(math.abs), `{shown}`, tostring(shown) }, '|')",
        );
        let names: Vec<_> = names.split('|').collect();
        assert!(names[0].starts_with("table: 0x") && names[3].starts_with("function: 0x"), "{names:?}");
        assert!(names[0] == names[1] && names[0] != names[2] && names[4..] == ["shown"; 2], "{names:?}");
    }
}
