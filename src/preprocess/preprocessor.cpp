#include "preprocess/preprocessor.h"

#include "preprocess/engine.h"

namespace osmia::preprocess {

Preprocessor::Preprocessor(const Options& options, Arena& arena, NameTable& names, Sources& sources,
                           Diagnostics& diagnostics)
    : engine_(std::make_unique<Engine>(
          Context{options, options.language, arena, names, sources, diagnostics})) {}

Preprocessor::~Preprocessor() = default;

void Preprocessor::open_file(std::string_view path) {
  engine_->open(engine_->files().read_main_file(path));
}

void Preprocessor::open_text(std::string_view name, std::string_view text) {
  engine_->open(engine_->files().add_text(name, text));
}

std::string_view Preprocessor::read_verbatim(std::string_view path) {
  const FoundFile found = engine_->files().read_main_file(path);
  engine_->files().prepare(found, {});
  engine_->add_dependency(found);
  return found.file->text;
}

std::vector<std::pair<std::string_view, std::span<char>>> Preprocessor::read_kernel_btf(
    Location at) {
  std::vector<std::pair<std::string_view, std::span<char>>> files;
  for (const std::string& path : engine_->context().options.kernel_btf_paths) {
    files.emplace_back(path, engine_->files().read_bytes(path, at));
  }
  return files;
}

const lex::Language& Preprocessor::language() const { return engine_->context().language; }

std::span<const Dependency> Preprocessor::dependencies() const { return engine_->dependencies(); }

void Preprocessor::refill() {
  const std::span<const Token> batch = engine_->read_batch();
  begin_ = next_ = batch.data();
  end_ = next_ + batch.size();
}

}  // namespace osmia::preprocess
