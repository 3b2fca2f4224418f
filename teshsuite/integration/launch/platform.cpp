// A platform defined in C++, for which SimGrid emits other signals than for one in XML.
#include <simgrid/s4u.hpp>
#include <simgrid/version.h>

extern "C" void load_platform(const simgrid::s4u::Engine& /*engine*/)
{
#if SIMGRID_VERSION_MAJOR < 4
  auto* zone = simgrid::s4u::create_full_zone("world");
  zone->create_host("only", 1e9)->seal();
#else
  auto* zone = simgrid::s4u::Engine::get_instance()->get_netzone_root();
  zone->add_host("only", 1e9)->seal();
#endif
  zone->seal();
}
