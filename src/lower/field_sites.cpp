#include "lower/field_sites.h"

#include <algorithm>

#include "support/byte_order.h"

namespace osmia::lower {
namespace {

using syntax::Builtin;
using syntax::CastKind;
using syntax::Expr;
using syntax::ExprKind;
using types::Type;

constexpr Remark<std::size_t, uint32_t> instrumented{
    RemarkKind::applied, "profile-fields", "{} sites count field accesses; {} were skipped"};
constexpr Remark<std::string_view> skipped{RemarkKind::missed, "profile-fields",
                                           "fields are not counted here: {}"};

// Records can nest so that their fields double with each level.
constexpr uint64_t max_steps_per_site = 4096;
constexpr uint64_t whole = UINT64_MAX;

// A helper that copies `size` bytes. The rest are positions among its arguments, or -1.
struct CopyingHelper {
  uint64_t number;
  int8_t to, from, size;
};

constexpr CopyingHelper copying_helpers[] = {
    {4, 0, 2, 1},     // bpf_probe_read
    {9, -1, 2, 3},    // bpf_skb_store_bytes
    {16, 0, -1, 1},   // bpf_get_current_comm
    {26, 2, -1, 3},   // bpf_skb_load_bytes
    {45, 0, 2, 1},    // bpf_probe_read_str
    {68, 2, -1, 3},   // bpf_skb_load_bytes_relative
    {112, 0, 2, 1},   // bpf_probe_read_user
    {113, 0, 2, 1},   // bpf_probe_read_kernel
    {114, 0, 2, 1},   // bpf_probe_read_user_str
    {115, 0, 2, 1},   // bpf_probe_read_kernel_str
    {148, 0, 2, 1},   // bpf_copy_from_user
    {189, 2, -1, 3},  // bpf_xdp_load_bytes
    {190, -1, 2, 3},  // bpf_xdp_store_bytes
};

const Expr* operand_of(const Expr& expr, CastKind kind) {
  const auto* cast = expr.as<syntax::Cast>();
  return cast && cast->cast == kind ? cast->operand : nullptr;
}

const syntax::BuiltinCall* as_builtin(const Expr& expr, Builtin builtin) {
  const auto* call = expr.as<syntax::BuiltinCall>();
  return call && call->builtin == builtin ? call : nullptr;
}

// Looks through conversions and __builtin_preserve_access_index.
const Expr& bare(const Expr& expr) {
  for (const Expr* at = &expr;;) {
    if (const Expr* operand = operand_of(*at, CastKind::convert)) {
      at = operand;
    } else if (const auto* call = as_builtin(*at, Builtin::preserve_access_index)) {
      at = call->arguments[0];
    } else {
      return *at;
    }
  }
}

std::optional<uint64_t> constant_of(const Expr& expr) {
  const auto* constant = bare(expr).as<syntax::IntegerConstant>();
  return constant ? std::optional<uint64_t>(constant->value) : std::nullopt;
}

// The member whose relocated offset this is.
const Expr* offset_query(const Expr& expr) {
  const auto* call = as_builtin(expr, Builtin::preserve_field_info);
  return call && constant_of(*call->arguments[1]) == 0 ? call->arguments[0] : nullptr;
}

// A helper is a static pointer that holds its number, in whichever byte order.
const CopyingHelper* copying_helper(const syntax::Call& call) {
  const Expr* source = operand_of(bare(*call.callee), CastKind::load);
  const auto* reference = source ? source->as<syntax::VariableRef>() : nullptr;
  if (!reference || !reference->variable->data) return nullptr;
  std::string bytes(reference->variable->data->bytes);
  bytes.resize(8);
  const uint64_t number =
      std::min(ByteOrder{false}.load(bytes.data(), 8), ByteOrder{true}.load(bytes.data(), 8));
  for (const CopyingHelper& helper : copying_helpers) {
    const std::size_t needed = std::max({helper.to, helper.from, helper.size}) + 1;
    if (helper.number == number && call.arguments.size() >= needed) return &helper;
  }
  return nullptr;
}

}  // namespace

FieldSites::Route FieldSites::route_to(const Expr& object) {
  withdraw(object);
  if (const auto* dereference = object.as<syntax::Dereference>())
    return route_through(*dereference->pointer);
  if (const auto* subscript = object.as<syntax::Subscript>()) {
    Route route = route_through(*subscript->pointer);
    route.last = nullptr;
    return route;
  }
  const auto* access = object.as<syntax::MemberAccess>();
  if (!access) {
    const auto* reference = object.as<syntax::VariableRef>();
    return {.name = reference ? format("({})", reference->variable->name) : "(unnamed)"};
  }

  Route route = route_to(*access->base);
  const Type* record = access->base->type;
  const uint32_t field = records_.first_field(*record->record(), *access->member);
  if (route.is_in_anonymous_member) {
    route.steps.back().field += field;
  } else {
    route.steps.push_back({record, field, route.name});
    route.name = FieldRecords::name_of(record, route.name);
  }
  route.is_in_anonymous_member = !access->member->name;
  if (access->member->name) route.name += format(".{}", access->member->name);
  route.last = access;
  return route;
}

// `*(volatile int*)&p->x` and `*(p->array + i)` are accesses to those members.
FieldSites::Route FieldSites::route_through(const Expr& pointer) {
  const Expr& source = bare(pointer);
  const auto* address = source.as<syntax::AddressOf>();
  if (const Expr* object = address ? address->operand : operand_of(source, CastKind::decay)) {
    withdraw(source);
    return route_to(*object);
  }
  const auto* sum = source.as<syntax::Binary>();
  if (sum && sum->op == syntax::BinaryOp::pointer_add) {
    if (const Expr* member = offset_query(bare(*sum->right))) {
      withdraw(bare(*sum->right));
      return route_to(*member);
    }
    if (operand_of(*sum->left, CastKind::decay)) {
      Route route = route_through(*sum->left);
      route.last = nullptr;
      return route;
    }
  }
  return {.name = "(unnamed)", .is_null = constant_of(source) == 0};
}

void FieldSites::withdraw(const Expr& expr) {
  const auto found = provisional_.find(&expr);
  if (found == provisional_.end()) return;
  table_.sites[found->second].clear();
  provisional_.erase(found);
}

// `(void)event` only silences a warning.
void FieldSites::withdraw_unused_load(const Expr& value) {
  const Expr* object = operand_of(value, CastKind::load);
  if (object && !object->type->qualifiers().is_volatile) withdraw(value);
}

void FieldSites::add(const Type* record, std::string_view owner, uint32_t field, Kind kind,
                     uint64_t times) {
  if (const std::optional<uint32_t> index = records_.index_of(record, owner)) {
    accesses_.push_back({*index, field, kind, times});
  }
}

void FieldSites::add_route(const Route& route, Kind kind) {
  for (const Step& step : route.steps) add(step.record, step.owner, step.field, kind);
}

// Counts every field within the first `size` bytes of an object.
void FieldSites::add_contents(const Type* type, const std::string& name, uint64_t size, Kind kind,
                              uint64_t times) {
  const auto [element, count] = records_in(type);
  if (!element || element->size() == 0) return;
  const uint64_t covered = std::min(count, size / element->size());
  const Step first{element, 0, name};
  if (covered > 0) add_members(first, *element->record(), whole, kind, times * covered);
  if (covered < count) add_members(first, *element->record(), size % element->size(), kind, times);
}

// `record` is that of `first`, or an anonymous member whose fields start there.
void FieldSites::add_members(const Step& first, const types::RecordType& record, uint64_t size,
                             Kind kind, uint64_t times) {
  for (const types::Member& member : record.members()) {
    if (member.offset() >= size || member.type->size() == 0) continue;
    if (++steps_ > max_steps_per_site) return;
    const uint32_t field = first.field + records_.first_field(record, member);
    const uint64_t rest = size - member.offset();
    if (!member.name) {
      add_members({first.record, field, first.owner}, *member.type->record(), rest, kind, times);
      continue;
    }
    add(first.record, first.owner, field, kind, times);
    if (!records_in(member.type).type) continue;
    const std::string name =
        format("{}.{}", FieldRecords::name_of(first.record, first.owner), member.name);
    add_contents(member.type, name, rest, kind, times);
  }
}

void FieldSites::access(const Expr& object, Kind kind) {
  if (object.kind == ExprKind::compound_literal) return;
  const Route route = route_to(object);
  add_route(route, kind);
  add_contents(object.type, route.name, whole, kind, 1);
}

// Without `size`, the block is the object that `pointer` points to.
void FieldSites::access_block(const Expr& pointer, const Expr* size, Kind kind) {
  const Route route = route_through(pointer);
  add_route(route, kind);
  const Expr& source = bare(pointer);
  if (!source.type->is_pointer()) return;
  const Expr* array = operand_of(source, CastKind::decay);
  const Type* type = array ? array->type : source.type->pointee();
  const std::optional<uint64_t> bytes = size ? constant_of(*size) : type->size();
  if (!bytes) {
    if (records_in(type).type) skip("the size of the copy is not a constant");
    return;
  }
  if (route.last && *bytes > type->size() && !route.last->member->is_bit_field()) {
    // The block runs on into the members that follow.
    const types::RecordType& record = *route.last->base->type->record();
    const types::Member& start = *route.last->member;
    const Step& step = route.steps.back();
    for (const types::Member& member : record.members()) {
      if (member.offset() <= start.offset() || member.offset() - start.offset() >= *bytes ||
          !member.name)
        continue;
      add(step.record, step.owner,
          step.field - records_.first_field(record, start) + records_.first_field(record, member),
          kind);
    }
  }
  const bool spans_several = !route.last && type->is_record() && type->size() > 0;
  const uint64_t copies = spans_several ? std::max<uint64_t>(*bytes / type->size(), 1) : 1;
  add_contents(type, route.name, *bytes, kind, copies);
}

void FieldSites::take_address(const Expr& object) {
  const Route route = route_to(object);
  if (!route.is_null) add_route(route, Kind::address);
}

void FieldSites::observe_builtin(const syntax::BuiltinCall& call) {
  const auto arguments = call.arguments;
  switch (call.builtin) {
    case Builtin::memcpy:
    case Builtin::memmove: access_block(*arguments[1], arguments[2], Kind::read); [[fallthrough]];
    case Builtin::memset: return access_block(*arguments[0], arguments[2], Kind::write);
    case Builtin::memcmp:
    case Builtin::strncmp:
      access_block(*arguments[0], arguments[2], Kind::read);
      return access_block(*arguments[1], arguments[2], Kind::read);
    case Builtin::strcmp: access_block(*arguments[1], nullptr, Kind::read); [[fallthrough]];
    case Builtin::strlen: return access_block(*arguments[0], nullptr, Kind::read);
    case Builtin::add_overflow:
    case Builtin::subtract_overflow:
    case Builtin::multiply_overflow: return access_block(*arguments[2], nullptr, Kind::write);
    case Builtin::preserve_field_info:
      if (const Expr* member = offset_query(call)) take_address(*member);
      return;
    default: return;
  }
}

void FieldSites::observe_call(const syntax::Call& call) {
  const CopyingHelper* helper = copying_helper(call);
  if (!helper) return;
  const Expr* size = call.arguments[helper->size];
  if (helper->from >= 0) access_block(*call.arguments[helper->from], size, Kind::read);
  if (helper->to >= 0) access_block(*call.arguments[helper->to], size, Kind::write);
  if (helper->to == 2 || helper->to < 0) {
    const Type* buffer = bare(*call.arguments[2]).type;
    if (buffer->is_pointer() && buffer->pointee()->is_record())
      records_.mark_as_wire_format(*buffer->pointee()->record());
  }
}

void FieldSites::observe_atomic(const syntax::Atomic& atomic) {
  if (!atomic.pointer) return;
  if (atomic.op != syntax::AtomicOp::store) access_block(*atomic.pointer, nullptr, Kind::read);
  if (atomic.op != syntax::AtomicOp::load) access_block(*atomic.pointer, nullptr, Kind::write);
}

void FieldSites::observe(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::cast:
      if (const Expr* object = operand_of(expr, CastKind::load)) access(*object, Kind::read);
      if (const Expr* array = operand_of(expr, CastKind::decay)) take_address(*array);
      if (expr.type->is_void()) withdraw_unused_load(*expr.to<syntax::Cast>().operand);
      return;
    case ExprKind::member: return access(expr, Kind::read);
    case ExprKind::address_of: return take_address(*expr.to<syntax::AddressOf>().operand);
    case ExprKind::assign: return access(*expr.to<syntax::Assign>().target, Kind::write);
    case ExprKind::compound_assign:
      access(*expr.to<syntax::CompoundAssign>().target, Kind::read);
      return access(*expr.to<syntax::CompoundAssign>().target, Kind::write);
    case ExprKind::builtin: return observe_builtin(expr.to<syntax::BuiltinCall>());
    case ExprKind::call: return observe_call(expr.to<syntax::Call>());
    case ExprKind::atomic: return observe_atomic(expr.to<syntax::Atomic>());
    case ExprKind::binary: {
      // `header + 1` is how a packet is parsed.
      const auto& sum = expr.to<syntax::Binary>();
      if (sum.op != syntax::BinaryOp::pointer_add || constant_of(*sum.right) != 1) return;
      if (const types::RecordType* record = sum.type->pointee()->record())
        records_.mark_as_wire_format(*record);
      return;
    }
    default: return;
  }
}

FieldSites::Site FieldSites::evaluated(const Expr& expr) {
  location_ = expr.location;
  observe(expr);
  const Site site = close();
  if (site && (table_.sites[*site][0].kind == Kind::address || operand_of(expr, CastKind::load)))
    provisional_[&expr] = *site;
  return site;
}

FieldSites::Site FieldSites::initialized(const syntax::Variable& variable) {
  location_ = variable.location;
  if (records_in(variable.type).type)
    add_contents(variable.type, format("({})", variable.name), whole, Kind::write, 1);
  return close();
}

FieldSites::Site FieldSites::executed(const syntax::Asm& statement) {
  location_ = statement.location;
  for (const syntax::AsmOperand& output : statement.outputs) {
    if (output.is_read_write) access(*output.value, Kind::read);
    access(*output.value, Kind::write);
  }
  for (const syntax::AsmOperand& input : statement.inputs) {
    if (input.value->is_lvalue) access(*input.value, Kind::read);
  }
  return close();
}

void FieldSites::skip(std::string_view reason) {
  ++skipped_;
  diagnostics_.report(location_, skipped, reason);
}

FieldSites::Site FieldSites::close() {
  if (std::exchange(steps_, 0) > max_steps_per_site) {
    accesses_.clear();
    skip("the copy covers too many fields");
  }
  if (accesses_.empty()) return std::nullopt;
  const Position position = diagnostics_.sources().position(location_);
  const auto [file, is_new] = files_.try_emplace(position.file, files_.size());
  if (is_new) table_.files.push_back(diagnostics_.sources().debug_path(position.file));
  for (profile::Access& access : accesses_) {
    access.file = file->second;
    access.line = position.line;
  }
  table_.sites.push_back(std::exchange(accesses_, {}));
  return table_.sites.size() - 1;
}

profile::Table FieldSites::finish(const syntax::TranslationUnit& unit) {
  const auto is_counted = [](const auto& site) { return !site.empty(); };
  diagnostics_.report({}, instrumented,
                      std::count_if(table_.sites.begin(), table_.sites.end(), is_counted),
                      skipped_);
  table_.records = records_.finish(unit);
  return std::move(table_);
}

}  // namespace osmia::lower
