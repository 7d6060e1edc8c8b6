#pragma once

// The checked tree. Every conversion is explicit in it, and it holds no errors if none were
// reported. It lives in the compilation's arena.

#include "syntax/ast/declaration.h"
#include "syntax/ast/expression.h"
#include "syntax/ast/statement.h"
