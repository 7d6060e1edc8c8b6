// RUN: -E
#if '\n' != 10 || '\0' != 0 || '\377' != -1 || '\e' != 27 || L'é' != 0xe9 || U'\U0001F600' != 0x1f600
#error
#elif 'abcd' != 0x61626364 || 0XfFuLL != 255 || 18446744073709551615u != -1 || 00 != 0
#error
#elif 08                    // expected-error {{invalid digit '8' in octal constant}}
#elif 1lL                   // expected-error {{invalid suffix 'lL' on integer constant}}
#elif 0x                    // expected-error {{invalid suffix 'x'}}
#elif 18446744073709551616  // expected-error {{too large to be represented}}
#elif 1e                    // expected-error {{exponent has no digits}}
#elif 0x1.8                 // expected-error {{requires an exponent}}
#elif ''                    // expected-error {{empty character constant}}
#elif '\x100'               // expected-error {{hex escape sequence out of range}}
#elif '\ud800'              // expected-error {{invalid universal character}}
#elif 'é'                   // expected-error {{character too large}}
#elif '\q' != 'q'           // expected-warning {{unknown escape sequence '\q'}}
#elif 'ab' != 0x6162        // expected-warning {{multi-character}}
#error
#endif
