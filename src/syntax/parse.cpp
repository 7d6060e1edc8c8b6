#include "syntax/parse.h"

#include "syntax/builtins/builtins.h"
#include "syntax/check/unit.h"
#include "syntax/parser/parser.h"

namespace osmia::syntax {

TranslationUnit parse(preprocess::Preprocessor& preprocessor, const Environment& environment) {
  Context context(environment, preprocessor.language());
  register_keywords(context.names, context.language);
  register_builtins(context.names);
  declare_builtin_types(context);
  Parser(preprocessor, context).parse_translation_unit();
  return finish_unit(context);
}

}  // namespace osmia::syntax
