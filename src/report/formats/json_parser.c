#include "report/formats/json_parser.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static constexpr size_t READ_SIZE = 16 << 10;

/* An estimate of the memory for a value as a json_t, and for the data that the caller builds from it. */
static constexpr size_t MEMORY_PER_VALUE = 128;
static constexpr size_t MEMORY_PER_BYTE = 4;

/* After each PROBE_INTERVAL bytes of estimated allocations, MEMORY_RESERVE more bytes must be available. */
static constexpr size_t PROBE_INTERVAL = 1 << 20;
static constexpr size_t MEMORY_RESERVE = 16 << 20;

void json_parser_init(struct json_parser* parser, FILE* file, GChecksum* checksum)
{
  *parser = (struct json_parser){.file = file, .checksum = checksum};
}

void json_parser_destroy(struct json_parser* parser)
{
  g_free(parser->buffer);
  g_free(parser->error);
}

void json_parser_set_error(struct json_parser* parser, const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  if (parser->error == nullptr)
    parser->error = g_strdup_vprintf(format, arguments);
  va_end(arguments);
}

static void set_error_at_position(struct json_parser* parser, const char* cause)
{
  json_parser_set_error(parser, "%s at byte %" PRIu64, cause, parser->buffer_offset + parser->position);
}

/* Discards the consumed bytes, and reads more. Returns false at the end of the file. */
static bool fill_buffer(struct json_parser* parser)
{
  if (parser->position != 0) {
    parser->length -= parser->position;
    memmove(parser->buffer, parser->buffer + parser->position, parser->length);
    parser->buffer_offset += parser->position;
    parser->position = 0;
  }
  if (parser->capacity - parser->length < READ_SIZE) {
    size_t capacity = 2 * parser->length + READ_SIZE;
    char* buffer = g_try_realloc(parser->buffer, capacity);
    if (buffer == nullptr) {
      set_error_at_position(parser, "out of memory");
      return false;
    }
    parser->buffer = buffer;
    parser->capacity = capacity;
  }
  size_t byte_count = fread(parser->buffer + parser->length, 1, READ_SIZE, parser->file);
  if (ferror(parser->file))
    json_parser_set_error(parser, "%s", g_strerror(errno));
  g_checksum_update(parser->checksum, (const guchar*)parser->buffer + parser->length, (gssize)byte_count);
  parser->length += byte_count;
  return byte_count != 0;
}

/* Returns the byte that is `distance` after the position, or EOF. All bytes before it must be in the buffer. */
static int get_byte(struct json_parser* parser, size_t distance)
{
  if (parser->position + distance == parser->length && !fill_buffer(parser))
    return EOF;
  return (unsigned char)parser->buffer[parser->position + distance];
}

static bool is_whitespace(int byte)
{
  return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

/* Skips whitespace. Returns the next byte without consuming it, or EOF. */
static int peek_byte(struct json_parser* parser)
{
  for (; parser->error == nullptr; parser->position++) {
    int byte = get_byte(parser, 0);
    if (!is_whitespace(byte))
      return byte;
  }
  return EOF;
}

static bool consume_byte(struct json_parser* parser, char expected)
{
  bool is_expected = peek_byte(parser) == expected;
  parser->position += is_expected;
  return is_expected;
}

static bool expect_byte(struct json_parser* parser, char expected, const char* cause)
{
  if (consume_byte(parser, expected))
    return true;
  set_error_at_position(parser, peek_byte(parser) == EOF ? "unexpected end of file" : cause);
  return false;
}

/* Returns the length of the text up to the next delimiter outside of strings and brackets. Adds the number of its
 * values to `value_count`, an empty container as two, and stops as soon as that exceeds the limit. */
static size_t scan_value(struct json_parser* parser, size_t* value_count)
{
  size_t length = 0;
  size_t depth = 0;
  bool is_in_string = false;
  bool is_escaped = false;
  for (++*value_count; *value_count <= JSON_PARSER_MAX_VALUE_COUNT; length++) {
    int byte = get_byte(parser, length);
    if (byte == EOF)
      break;
    if (is_in_string) {
      is_in_string = is_escaped || byte != '"';
      is_escaped = !is_escaped && byte == '\\';
      continue;
    }
    bool is_opening = byte == '[' || byte == '{';
    bool is_closing = byte == ']' || byte == '}';
    if (depth == 0 && (is_closing || byte == ',' || byte == ':'))
      break;
    is_in_string = byte == '"';
    depth = depth + is_opening - is_closing;
    *value_count += is_opening || byte == ',';
  }
  return length;
}

/* GLib aborts when an allocation fails, and jansson's lexer ignores some failures, so neither may reach a memory limit.
 */
static bool has_enough_memory(struct json_parser* parser, size_t size)
{
  parser->unprobed_size += size;
  if (parser->unprobed_size < PROBE_INTERVAL)
    return true;
  parser->unprobed_size = 0;
  g_autofree void* probe = g_try_malloc(size + MEMORY_RESERVE);
  return probe != nullptr;
}

/* `value_count` is the total of the enclosing object, and is updated. */
static json_t* read_value(struct json_parser* parser, size_t* value_count)
{
  if (peek_byte(parser) == EOF) {
    set_error_at_position(parser, "unexpected end of file");
    return nullptr;
  }
  size_t previous_count = *value_count;
  size_t length = scan_value(parser, value_count);
  if (*value_count > JSON_PARSER_MAX_VALUE_COUNT)
    json_parser_set_error(parser, "the value at byte %" PRIu64 " exceeds the limit of %zu JSON values in one object",
                          parser->buffer_offset + parser->position, JSON_PARSER_MAX_VALUE_COUNT);
  else if (!has_enough_memory(parser, (*value_count - previous_count) * MEMORY_PER_VALUE + length * MEMORY_PER_BYTE))
    set_error_at_position(parser, "out of memory");
  if (parser->error != nullptr)
    return nullptr;
  json_error_t cause;
  errno = 0;
  json_t* value = json_loadb(parser->buffer + parser->position, length, JSON_DECODE_ANY, &cause);
  parser->position += value != nullptr ? length : MIN((size_t)cause.position, length);
  if (value == nullptr)
    set_error_at_position(parser, errno == ENOMEM ? "out of memory" : cause.text);
  return value;
}

bool json_parser_find_element(struct json_parser* parser, size_t index)
{
  if (index == 0)
    return expect_byte(parser, '[', "expected an array") && !consume_byte(parser, ']');
  return !consume_byte(parser, ']') && expect_byte(parser, ',', "expected ',' or ']'");
}

static void read_member(struct json_parser* parser, json_t* object, size_t* value_count,
                        json_array_handler* handle_array, void* context)
{
  json_auto_t* key_value = read_value(parser, value_count);
  const char* key = json_string_value(key_value);
  if (key == nullptr || json_object_get(object, key) != nullptr) {
    set_error_at_position(parser, key == nullptr ? "expected a string as the key" : "duplicate key");
    return;
  }
  if (!expect_byte(parser, ':', "expected ':'"))
    return;
  bool is_consumed = handle_array != nullptr && peek_byte(parser) == '[' && handle_array(context, key);
  if (json_object_set_new_nocheck(object, key, is_consumed ? json_array() : read_value(parser, value_count)) != 0)
    set_error_at_position(parser, "out of memory");
}

json_t* json_parser_read_object(struct json_parser* parser, json_array_handler* handle_array, void* context)
{
  if (!expect_byte(parser, '{', "expected a JSON object"))
    return nullptr;
  json_auto_t* object = json_object();
  size_t value_count = 0;
  for (bool has_member = !consume_byte(parser, '}'); has_member;) {
    read_member(parser, object, &value_count, handle_array, context);
    has_member = !consume_byte(parser, '}') && expect_byte(parser, ',', "expected ',' or '}'");
  }
  return parser->error == nullptr ? g_steal_pointer(&object) : nullptr;
}

bool json_parser_expect_end(struct json_parser* parser)
{
  if (peek_byte(parser) != EOF)
    set_error_at_position(parser, "expected the end of the file");
  return parser->error == nullptr;
}
