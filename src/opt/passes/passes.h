#pragma once

#include "opt/context.h"

// Passes that change a function in place. Those that return a bool say whether they changed it.
namespace osmia::opt {

// Gives every cycle a single entry.
void make_reducible(ir::Function& function);

// Turns slots whose every access is known into values. Freshly lowered code does not rely on the
// upper half of a 32-bit load, which saves an extension for each.
bool promote_slots(const Context& context, ir::Function& function, bool is_lowered = false);

// Gives helpers a copy of a loop's counter that they only read, so that it can be promoted.
bool copy_keys(ir::Function& function);

// Makes a call or an access once for each function or context field that its pointer may name.
bool split_choices(Context& context, ir::SymbolId function);

// Follows a pointer by its offset, where the verifier or a table of addresses needs that.
bool index_pointers(Context& context, ir::SymbolId function);

// Builds a large compound literal in the place that it is assigned to.
void forward_literals(ir::Function& function);

// Turns choices that would multiply the verifier's paths into arithmetic.
void flatten_choices(const Context& context, ir::Function& function);

// Removes dead values, needless parameters, and empty or unreachable blocks.
void clean(ir::Function& function);

// Removes stores that nothing reads.
void remove_dead_stores(const Context& context, ir::Function& function);

// Makes fewer and wider stores of constants, and says where an immediate may be stored.
void merge_stores(Context& context, ir::SymbolId function);

// Puts CO-RE offsets into the loads and stores that use them.
void fold_relocations(Context& context, ir::SymbolId function);

// Moves what the paths to a join have in common at their ends into the join.
void merge_tails(Context& context, ir::Function& function);

// The same for calls that are about to be inlined, if the callee can lose nothing by it.
void merge_calls_to_inline(Context& context, ir::Function& function);

// Moves the initialization of a variable down to its first use.
void sink_stores(const Context& context, ir::Function& function);

// Gives a loop an ordered exit test, and has it count in bytes if it only picks an element.
void shape_counters(ir::Function& function);

// Makes a pointer with a constant offset again after a call, instead of keeping it.
void remake_offsets(ir::Function& function);

// Works out before a loop what would be the same in each round.
void hoist_invariants(Context& context, ir::SymbolId function);

// Keeps the address of an array's element from round to round of a loop.
void step_pointers(ir::Function& function);

// Moves values down to where they are used.
void sink_values(ir::Function& function);

// Copies neighbouring members of a packet or a map's value with one load and one store.
void widen_copies(Context& context, ir::SymbolId function);

// Has a helper write where its output would be copied to.
void forward_outputs(Context& context, ir::SymbolId function);

// Orders and rewrites arithmetic so that it can overwrite its operand, which saves a copy.
void update_in_place(ir::Function& function);

// Turns `(x >> n & mask) != 0` into one jump.
void select_bit_tests(ir::Function& function);

}  // namespace osmia::opt
