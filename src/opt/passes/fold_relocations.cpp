#include "facts/provenance.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::Op;

// The type of the field that a relocation leads to, or null for a bit-field.
const types::Type* field_type(const types::CoreRelocation& relocation) {
  const types::Type* type = relocation.root;
  for (const uint32_t index : relocation.access.subspan(1)) {
    if (const types::RecordType* record = type->record()) {
      if (index >= record->members().size() || record->members()[index].is_bit_field())
        return nullptr;
      type = record->members()[index].type;
    } else if (const types::ArrayType* array = type->array()) {
      type = array->element();
    } else {
      return nullptr;
    }
  }
  return type;
}

// The relocation of exactly the bytes that an access touches, or none. The loader resizes the
// access along with the field, so any other would be wrong.
ir::RelocationId relocation_for(Context& context, ir::RelocationId field,
                                const ir::Instruction& access) {
  types::CoreRelocation relocation = context.module.relocations[field];
  if (relocation.kind != types::CoreKind::field_offset || access.offset < 0) return {};
  const types::Type* type = field_type(relocation);
  if (!type || relocation.local_value + access.offset > INT16_MAX) return {};
  if (type->is_scalar()) {
    return access.offset == 0 && type->size() == access.size ? field : ir::RelocationId();
  }

  // The start of a record that is not itself relocated. The loader refuses it if its size changes.
  if (type->is_record()) return access.offset == 0 ? field : ir::RelocationId();

  // An index that has become constant.
  const types::ArrayType* array = type->array();
  if (!array || !array->element()->is_scalar() || array->element()->size() != access.size ||
      access.offset % access.size != 0 ||
      access.offset + access.size > static_cast<int64_t>(array->size())) {
    return {};
  }
  std::vector<uint32_t> path(relocation.access.begin(), relocation.access.end());
  path.push_back(access.offset / access.size);
  relocation.access = path;
  relocation.local_value += access.offset;
  return context.relocations.intern(relocation);
}

}  // namespace

void fold_relocations(Context& context, ir::SymbolId id) {
  ir::Function& function = context.body(id);
  const facts::Provenance provenance(context.module, function, context.has_kernel_context(id));
  for (const ir::Block& block : function.blocks) {
    for (const ir::Value value : block.instructions) {
      ir::Instruction& access = function[value];
      if ((access.op != Op::load && access.op != Op::store) || access.relocation()) continue;
      const ir::Instruction& address = function[access.a];
      if (address.op != Op::field_address) continue;
      // A part of a field is folded only where nothing else would load: that fails if the field
      // is smaller in the running kernel.
      const ir::Instruction& base = function[address.a];
      const bool takes_no_sum =
          provenance.region(address.a) == facts::Region::context ||
          (base.op == Op::symbol_address && context.module[base.symbol()].section == ".maps");
      const types::Type* type = field_type(context.module.relocations[address.relocation()]);
      if (!type || (type->is_record() && !takes_no_sum) ||
          (type->is_array() && !takes_no_sum && base.op != Op::parameter)) {
        continue;
      }
      if (const ir::RelocationId relocation =
              relocation_for(context, address.relocation(), access)) {
        access.a = address.a;
        access.offset = 0;
        access.index = relocation.index();
      }
    }
  }
}

}  // namespace osmia::opt
