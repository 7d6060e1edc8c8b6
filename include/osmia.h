/* libosmia: compiles C to BPF objects, in memory.
 *
 * Any number of threads may call it at once. It keeps no state between calls, and never prints or
 * exits. It writes files and reads the environment only with OSMIA_AS_COMMAND.
 *
 *   const char* arguments[] = {"-O2", NULL};
 *   osmia_request request = {.size = sizeof request, .arguments = arguments,
 *                            .source = text, .source_size = strlen(text)};
 *   const osmia_result* result = osmia_compile(&request);
 *   if (result->status == OSMIA_OK) load(result->output, result->output_size);
 *   else fputs(result->messages, stderr);
 *   osmia_free(result);
 */
#ifndef OSMIA_H
#define OSMIA_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OSMIA_API __attribute__((visibility("default")))

enum osmia_flags {
  /* Read only `source`, what `read_file` gives, and the built-in headers. */
  OSMIA_NO_FILE_SYSTEM = 1,
  /* Do as the osmia command does: write the files that the arguments name, and honour CPATH,
   * C_INCLUDE_PATH and SOURCE_DATE_EPOCH. `output` is then what belongs on standard output. */
  OSMIA_AS_COMMAND = 2,
  /* Colour `messages`, unless the arguments say otherwise. */
  OSMIA_COLOR = 4
};

/* Supplies a file. It is asked for each path that a search tries, such as "./a.h" and then
 * "include/a.h" under -Iinclude, before the file system is. It returns the text and sets *size, or
 * returns NULL if it has no such file. The text is copied before the next call. It runs on the
 * caller's thread, on a stack of the library's. */
typedef const char* osmia_read_file(void* context, const char* path, size_t* size);

/* Zero is the default of every member but `size`. */
typedef struct osmia_request {
  /* sizeof(osmia_request), so that later versions can add members. */
  size_t size;
  /* The command's options, without the program's name, ended by NULL. */
  const char* const* arguments;
  /* The input, unless `arguments` name one. */
  const char* source;
  size_t source_size;
  /* What messages and BTF call `source`. Its extension chooses the language. Default "input.c". */
  const char* source_name;
  osmia_read_file* read_file;
  void* context;
  /* Any of osmia_flags. */
  unsigned flags;
  /* A compilation that passes a limit stops soon after, with OSMIA_LIMIT. Zero is no limit. */
  unsigned time_limit_ms;
  size_t memory_limit;
} osmia_request;

typedef enum osmia_status {
  OSMIA_OK,
  OSMIA_ERROR, /* in the source or the arguments */
  OSMIA_LIMIT  /* out of time or memory */
} osmia_status;

typedef enum osmia_severity {
  OSMIA_SEVERITY_NOTE, /* belongs to the diagnostic before it */
  OSMIA_SEVERITY_REMARK,
  OSMIA_SEVERITY_WARNING,
  OSMIA_SEVERITY_ERROR
} osmia_severity;

typedef struct osmia_diagnostic {
  osmia_severity severity;
  const char* message;
  const char* option; /* such as "-Wunused-variable", or "" */
  const char* file;   /* "" if the diagnostic has no place */
  unsigned line;      /* from 1 */
  unsigned column;    /* from 1, in bytes */
} osmia_diagnostic;

/* A by-product that the arguments asked for, such as the dependencies of -MD. */
typedef struct osmia_file {
  const char* path;
  const char* contents;
  size_t size;
} osmia_file;

/* Every text is followed by a zero byte, and lives until osmia_free. */
typedef struct osmia_result {
  osmia_status status;
  /* The ELF object, or the text of -S, -E or --version. Empty if the compilation failed. */
  const char* output;
  size_t output_size;
  /* What the command would print on standard error. */
  const char* messages;
  const osmia_diagnostic* diagnostics;
  size_t diagnostic_count;
  const osmia_file* files;
  size_t file_count;
} osmia_result;

/* Never returns NULL. */
OSMIA_API const osmia_result* osmia_compile(const osmia_request* request);
OSMIA_API void osmia_free(const osmia_result* result);

/* Such as "0.1.0". */
OSMIA_API const char* osmia_version(void);

#ifdef __cplusplus
}
#endif

#endif
