#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "codegen/select/constants.h"
#include "codegen/select/range_uses.h"
#include "codegen/select/select.h"
#include "codegen/select/specialization.h"
#include "support/bits.h"

namespace osmia::codegen {

// Translates one function. Each of the files beside this one handles one family of instructions.
class Selector {
 public:
  Selector(const Program& program, const Analyzed& function, const FrameLayout& frame,
           VirtualCode& code);
  void run();

 private:
  struct ValueState {
    Temp temp;
    uint32_t uses = 0;
    uint32_t base_uses = 0;  // by accesses that can take on a frame offset
    ir::Value user;          // the last instruction whose `a` it is
    // The temp is r10 plus an index. Each access has to add this.
    int16_t pending_offset = 0;
  };

  // The operand of a memory access.
  struct Address {
    Temp base;  // none for r10
    int16_t offset = 0;
    ir::RelocationId relocation;
  };

  // select.cpp
  void count_uses();
  void select(const ir::Instruction& instruction);
  Temp temp_of(ir::Value value);
  Temp result() { return temp_of(current_); }
  Temp new_temp() { return code_.temps.add({}); }
  bool is_used(ir::Value value) const { return values_[value].uses != 0; }
  ir::Value only_user(ir::Op op) const;
  Constant constant_of(ir::Value value) { return code_.temps[temp_of(value)]; }
  std::optional<int64_t> number_of(ir::Value value) const;
  std::optional<int32_t> immediate_of(ir::Value value, isa::Width width) const;
  Operation& add(const isa::Instruction& code, std::initializer_list<Operand> operands,
                 Form form = Form::simple);
  void add_operand(const Operand& operand);
  void report(std::string message, Location location = {});

  // control.cpp
  void select_block(BlockId id);
  void receive_arguments();
  void select_jump(const ir::Edge& edge);
  bool is_number(const ir::Instruction& branch, ir::Value operand) const;
  void select_branch(const ir::Instruction& branch);
  void note_equality(const ir::Instruction& branch);
  void select_exit(const ir::Instruction& instruction);

  // arithmetic.cpp
  void select_binary(const ir::Instruction& instruction);
  bool select_frame_address(const ir::Instruction& instruction);
  bool select_with_immediate(const ir::Instruction& instruction, isa::AluOp operation);
  void select_zero_extend(const ir::Instruction& instruction);
  void select_sign_extend(const ir::Instruction& instruction);
  void extend_by_shifts(isa::AluOp back, isa::Width width, Temp in, int shift);
  void select_byte_swap(const ir::Instruction& instruction);
  Temp add_field_offset(Temp base, ir::RelocationId relocation, Temp out);
  Temp update(isa::AluOp operation, isa::Width width, Temp in, int32_t immediate, Temp out);
  Temp add_offset(Temp base, int64_t offset);

  // memory.cpp
  Address address_of(const ir::Instruction& access);
  Address relocated_address(const ir::Instruction& access);
  Temp shared_base(ir::SymbolId symbol, int64_t& offset);

  bool returns_map_memory(const ir::Instruction& instruction) const;
  Operation& add_access(const isa::Instruction& code, const Address& address,
                        std::initializer_list<Operand> operands, Form form = Form::simple);
  void select_load(const ir::Instruction& load);
  void select_store(const ir::Instruction& store);
  void select_atomic(const ir::Instruction& atomic);
  void select_packet_load(const ir::Instruction& load);

  // calls.cpp
  void select_call(const ir::Instruction& call);
  void select_assembly(const ir::Instruction& statement);
  AssemblyArgument select_operand(const ir::AssemblyOperand& source, ir::Value input,
                                  Operand& operand);

  const Program& program_;
  const target::Target& target_;
  const ir::FunctionInfo& info_;
  const ir::Function& function_;
  const facts::SlotPointers& pointers_;
  const FrameLayout& frame_;
  const RangeUses range_uses_;
  const IdVector<ir::BlockId, int8_t> vaguer_ways_;
  const Specializations specializations_;

  VirtualCode& code_;
  Constants constants_;
  IdVector<ir::Value, ValueState> values_;
  // For each base that variables share, the first of them that this function accesses.
  boost::unordered_flat_map<ir::SymbolId, ir::SymbolId> anchors_;

  VirtualBlock* block_ = nullptr;
  uint32_t time_ = 0;
  ir::Value current_;
  Location location_;
};

constexpr isa::Width width_for(ir::Type type) {
  return type == ir::Type::i32 ? isa::Width::w32 : isa::Width::w64;
}

// Stands in an instruction for a register that is still to be chosen.
constexpr Reg some_register = Reg::r0;

// The sum of two such offsets fits an instruction.
constexpr bool is_small_offset(int64_t offset) { return fits_signed(offset, 15); }

}  // namespace osmia::codegen
