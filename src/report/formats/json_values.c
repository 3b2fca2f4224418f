#include "report/formats/json_values.h"

#include "report/formats/format.h"

json_t* json_encode_text(const char* text)
{
  if (text == nullptr)
    return json_null();
  g_autofree char* valid = g_utf8_make_valid(text, -1);
  return json_string_nocheck(valid);
}

json_t* json_encode_owned_text(char* text)
{
  json_t* value = json_encode_text(text);
  g_free(text);
  return value;
}

static void begin_value(struct json_stream* stream, const char* key)
{
  if (stream->depth != 0)
    fprintf(stream->file, "%s\n%*s", stream->needs_comma ? "," : "", stream->depth, "");
  if (key != nullptr)
    fprintf(stream->file, "\"%s\": ", key);
}

static int write_bytes(const char* bytes, size_t length, void* file)
{
  fwrite_unlocked(bytes, 1, length, file); /* the caller checks ferror when it closes the file */
  return 0;
}

void json_stream_write_value(struct json_stream* stream, const char* key, json_t* value)
{
  begin_value(stream, key);
  json_dump_callback(value, write_bytes, stream->file, JSON_ENCODE_ANY | JSON_REAL_PRECISION(TIME_DIGITS));
  json_decref(value);
  stream->needs_comma = true;
}

void json_stream_begin_container(struct json_stream* stream, const char* key, char bracket)
{
  begin_value(stream, key);
  fputc(bracket, stream->file);
  stream->depth++;
  stream->needs_comma = false;
}

void json_stream_end_container(struct json_stream* stream, char bracket)
{
  stream->depth--;
  if (stream->needs_comma)
    fprintf(stream->file, "\n%*s", stream->depth, "");
  fprintf(stream->file, "%c%s", bracket, stream->depth == 0 ? "\n" : "");
  stream->needs_comma = true;
}
