#pragma once

#include "codegen/machine.h"
#include "codegen/virtual_code.h"
#include "target/target.h"

// Passes over allocated code, in the order in which they run.
namespace osmia::codegen {

// Removes the copies, constants and reloads that nothing reads, and asm without text.
void remove_dead_moves(MachineFunction& function);

// The next two need the blocks to be those of the virtual code still.

// Moves a loop's exit test to its end.
void rotate_loops(MachineFunction& function, const VirtualCode& code);
// Makes a move that both ways of a branch begin with once, before it.
void merge_heads(MachineFunction& function, const VirtualCode& code);

// Leads all exits to one. Where nothing is returned, sees to it that the verifier accepts r0.
void unify_exits(MachineFunction& function, bool needs_result);

// Passes over blocks that only jump. A branch stays even if both ways then meet: it is a check.
void skip_empty_blocks(MachineFunction& function);

// Shares the instructions with which several blocks end before they meet.
void merge_tails(MachineFunction& function, const VirtualCode& code);

// Moves the moves of an edge above its branch, if that saves a jump.
bool hoist_moves(MachineFunction& function);

// Orders the blocks so that few jumps are needed, and turns branches to suit.
void lay_out_blocks(MachineFunction& function, const target::Target& target);

}  // namespace osmia::codegen
