#include "codegen/emit.h"

#include <string>

#include "support/format.h"

namespace osmia::codegen {
namespace {

class Emitter {
 public:
  Emitter(const MachineFunction& function, ir::SymbolId symbol, const ir::Module& module,
          const ModuleSymbols& symbols, assembler::Streamer& streamer)
      : function_(function),
        symbol_(symbol),
        module_(module),
        symbols_(symbols),
        streamer_(streamer),
        labels_(function.blocks.size()) {}

  void run() {
    streamer_.begin_function(symbols_[symbol_], symbols_.section_of(symbol_),
                             module_[symbol_].location);
    const std::vector<BlockId>& layout = function_.layout;
    for (const BlockId id : layout) labels_[id] = streamer_.new_label();
    for (std::size_t i = 0; i < layout.size(); ++i) {
      const MachineBlock& block = function_.blocks[layout[i]];
      streamer_.bind(labels_[layout[i]]);
      for (const Instruction& instruction : block.instructions) emit(instruction, block);
      end_block(block, i + 1 < layout.size() ? layout[i + 1] : BlockId());
    }
    streamer_.end_function();
  }

 private:
  void emit(const Instruction& instruction, const MachineBlock& block) {
    streamer_.set_location(instruction.location);
    const isa::Instruction& code = instruction.code;
    switch (instruction.refers) {
      case Refers::symbol:
        return streamer_.emit_address(code.dst, symbols_[ir::SymbolId(instruction.index)],
                                      code.imm);
      case Refers::callee: return streamer_.emit_call(symbols_[ir::SymbolId(instruction.index)]);
      case Refers::relocation:
        return streamer_.emit(code, module_.relocations[ir::RelocationId(instruction.index)]);
      case Refers::assembly:
        return streamer_.assemble(text_of(instruction.index, block), instruction.location);
      default: return streamer_.emit(code);
    }
  }

  void end_block(const MachineBlock& block, BlockId next) {
    if (block.ending == Ending::none) return;
    if (block.ending == Ending::branch) {
      streamer_.set_location(block.last.location);
      streamer_.emit_jump(block.last.code, labels_[block.successors[0]]);
    } else if (block.ending != Ending::jump) {
      emit(block.last, block);
    }
    if (block.ending == Ending::exit) return;

    const BlockId target = block.successors[block.ending == Ending::branch ? 1 : 0];
    if (target == next) return;
    streamer_.set_location(block.last.location);
    const MachineBlock& following = function_.blocks[target];
    if (following.ending == Ending::exit && following.instructions.empty()) {
      streamer_.emit(following.last.code);
    } else {
      streamer_.emit_jump(isa::jump(), labels_[target]);
    }
  }

  std::string text_of(uint32_t index, const MachineBlock& block) {
    const AssemblyUse& use = function_.assemblies[index];
    std::string text;
    for (const ir::AssemblyPiece& piece : use.source->pieces) {
      text += piece.text;
      switch (piece.kind) {
        case ir::AssemblyPiece::Kind::none: break;
        case ir::AssemblyPiece::Kind::operand: text += text_of(use.arguments[piece.index]); break;
        case ir::AssemblyPiece::Kind::label:
          text += streamer_.text_of(labels_[block.successors[piece.index + 1]]);
          break;
        case ir::AssemblyPiece::Kind::unique_number:
          text += std::to_string(uint64_t{index} * module_.symbols.size() + symbol_.index());
          break;
      }
    }
    return text;
  }

  std::string text_of(const AssemblyArgument& argument) const {
    using Kind = AssemblyArgument::Kind;
    const auto reg = static_cast<unsigned>(argument.reg);
    switch (argument.kind) {
      case Kind::register64: return format("r{}", reg);
      case Kind::register32: return format("w{}", reg);
      case Kind::number: return std::to_string(argument.number);
      case Kind::symbol: {
        const std::string name = streamer_.text_of(symbols_[ir::SymbolId(argument.index)]);
        return argument.number == 0 ? name : format("{}{:+}", name, argument.number);
      }
      default:
        return format("(r{} {} {})", reg, argument.number < 0 ? '-' : '+',
                      std::abs(argument.number));
    }
  }

  const MachineFunction& function_;
  const ir::SymbolId symbol_;
  const ir::Module& module_;
  const ModuleSymbols& symbols_;
  assembler::Streamer& streamer_;
  IdVector<BlockId, assembler::Label> labels_;
};

}  // namespace

void emit_function(const MachineFunction& function, ir::SymbolId symbol, const ir::Module& module,
                   const ModuleSymbols& symbols, assembler::Streamer& streamer) {
  Emitter(function, symbol, module, symbols, streamer).run();
}

}  // namespace osmia::codegen
