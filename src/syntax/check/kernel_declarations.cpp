#include "syntax/check/kernel_declarations.h"

#include "syntax/check/declarations.h"
#include "syntax/check/tags.h"

namespace osmia::syntax {
namespace {

class KernelDeclarations final : public LazyDeclarations {
 public:
  KernelDeclarations(Context& context, Location location, kernel::KernelTypes& types)
      : context_(context), location_(location), types_(types) {}

  void declare_tag(Name name) override {
    if (Type* type = types_.find_tag(name))
      context_.scopes.bind_in_file(name, tag_binding(type, location_));
  }

  void declare_ordinary(Name name) override {
    using Kind = kernel::Ordinary::Kind;
    const auto found = types_.find_ordinary(name);
    if (!found) return;
    if (found->kind != Kind::kfunc) {
      const auto kind =
          found->kind == Kind::typedef_ ? Binding::Kind::typedef_ : Binding::Kind::enumerator;
      return context_.scopes.bind_in_file(name,
                                          Binding(kind, found->type, location_, found->position));
    }
    Function& function = *add_function(context_, location_, name, found->type);
    function.is_weak = function.has_other_declaration = true;
    function.is_fastcall = found->is_fastcall;
    edit_rare(context_, function).section = ".ksyms";
    context_.scopes.bind_in_file(name, Binding(function, location_));
  }

 private:
  Context& context_;
  Location location_;
  kernel::KernelTypes& types_;
};

}  // namespace

void import_kernel_declarations(Context& context, Location location,
                                std::span<const kernel::BtfFile> files,
                                const kernel::Options& options) {
  auto* types = context.arena.make<kernel::KernelTypes>(files, location, options, context.arena,
                                                        context.names, context.types);
  for (types::RecordType* record : context.scopes.file_records()) types->adopt(*record);
  context.scopes.set_lazy_declarations(
      context.arena.make<KernelDeclarations>(context, location, *types));
}

}  // namespace osmia::syntax
