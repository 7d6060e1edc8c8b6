#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lower/field_records.h"
#include "profile/profile.h"
#include "support/diagnostics.h"
#include "syntax/ast.h"

namespace osmia::lower {

// For -fprofile-fields: finds the fields that each expression reads, writes or takes the address
// of. Lowering marks such a site with Op::count, so its count is that of the source.
class FieldSites {
 public:
  using Site = std::optional<uint32_t>;

  FieldSites(std::vector<std::string> globs, Diagnostics& diagnostics)
      : diagnostics_(diagnostics), records_(std::move(globs), diagnostics.sources()) {}

  // Each is called right after the thing has run, and so after the calls for its operands.
  Site evaluated(const syntax::Expr& expr);
  Site initialized(const syntax::Variable& variable);
  Site executed(const syntax::Asm& statement);

  // A table without paths or counters.
  profile::Table finish(const syntax::TranslationUnit& unit);

 private:
  using Kind = profile::AccessKind;

  // One member on the way to an object, and the type of the record that it is a field of.
  struct Step {
    const types::Type* record;
    uint32_t field;
    std::string owner;
  };
  // The members that lead to an object, outermost first.
  struct Route {
    std::vector<Step> steps;
    std::string name;                            // for a record without a name of its own
    const syntax::MemberAccess* last = nullptr;  // if the object is exactly that member
    bool is_in_anonymous_member = false;
    bool is_null = false;  // as in offsetof
  };

  Route route_to(const syntax::Expr& object);
  Route route_through(const syntax::Expr& pointer);
  void withdraw(const syntax::Expr& expr);
  void withdraw_unused_load(const syntax::Expr& value);

  void add(const types::Type* record, std::string_view owner, uint32_t field, Kind kind,
           uint64_t times = 1);
  void add_route(const Route& route, Kind kind);
  void add_contents(const types::Type* type, const std::string& name, uint64_t size, Kind kind,
                    uint64_t times);
  void add_members(const Step& first, const types::RecordType& record, uint64_t size, Kind kind,
                   uint64_t times);
  void access(const syntax::Expr& object, Kind kind);
  void access_block(const syntax::Expr& pointer, const syntax::Expr* size, Kind kind);
  void take_address(const syntax::Expr& object);

  void observe(const syntax::Expr& expr);
  void observe_builtin(const syntax::BuiltinCall& call);
  void observe_call(const syntax::Call& call);
  void observe_atomic(const syntax::Atomic& atomic);
  void skip(std::string_view reason);
  Site close();

  Diagnostics& diagnostics_;
  FieldRecords records_;
  profile::Table table_;
  std::map<std::string_view, uint32_t> files_;
  // Sites that an outer expression may take back: addresses that it accesses, loads that it
  // ignores.
  std::map<const syntax::Expr*, uint32_t> provisional_;
  std::vector<profile::Access> accesses_;
  Location location_;
  uint64_t steps_ = 0;
  uint32_t skipped_ = 0;
};

}  // namespace osmia::lower
