#include "cli/launch/default_platform.h"

#include "common/options/environment.h"

/* Tracing requires distinct names for hosts, links and zones; a host name never contains a colon. SimGrid 3.32 cannot
 * trace a split-duplex link here, so each direction is a separate link. */
static void append_host(GString* xml, const struct launch_config* config, const char* name)
{
  g_autofree char* host = g_markup_printf_escaped(
      "<host id=\"%s\" speed=\"" DEFAULT_PLATFORM_HOST_SPEED
      "\"><disk id=\"disk\" read_bw=\"200MBps\" write_bw=\"100MBps\">"
      "<prop id=\"size\" value=\"1TiB\"/><prop id=\"mount\" value=\"/\"/>"
      "<prop id=\"" GENERATED_DISK_PROPERTY "\" value=\"yes\"/>"
      "</disk></host>\n"
      "<link id=\"up:%s\" bandwidth=\"%s\" latency=\"%s\"/><link id=\"down:%s\" bandwidth=\"%s\" latency=\"%s\"/>"
      "<host_link id=\"%s\" up=\"up:%s\" down=\"down:%s\"/>\n",
      name, name, config->bandwidth, config->latency, name, config->bandwidth, config->latency, name, name, name);
  g_string_append(xml, host);
}

char* default_platform_write_file(const struct launch_context* launch, int rank_count, const GPtrArray* slots)
{
  /* Tracing aborts on a cluster that is the outermost zone. */
  g_autoptr(GString) xml = g_string_new("<?xml version=\"1.0\"?>\n"
                                        "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                                        "<platform version=\"4.1\"><zone id=\"zone:world\" routing=\"Full\">"
                                        "<zone id=\"zone:switch\" routing=\"Cluster\">\n");
  g_autoptr(GHashTable) seen_hosts = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < slots->len; i++) {
    if (g_hash_table_add(seen_hosts, slots->pdata[i]))
      append_host(xml, launch->config, slots->pdata[i]);
  }
  g_string_append(xml, "</zone></zone></platform>\n");

  g_autofree char* name = g_strdup_printf(".platform-%d.xml", rank_count);
  return workspace_write_file(&launch->workspace, name, xml->str, (gssize)xml->len);
}
