# Run by cpack on the staged files. Adds what Debian's policy asks for: a copyright file, a changelog in its format,
# and compression.
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
set(doc "${share}/doc/smpi-leaks")
set(permissions FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file("${CMAKE_CURRENT_LIST_DIR}/deb-changelog.in" "${doc}/changelog" @ONLY ${permissions})
configure_file("${CMAKE_CURRENT_LIST_DIR}/deb-copyright" "${doc}/copyright" COPYONLY ${permissions})
configure_file("${CMAKE_CURRENT_LIST_DIR}/deb-lintian-overrides" "${share}/lintian/overrides/smpi-leaks" COPYONLY
               ${permissions})
execute_process(COMMAND gzip -9nr "${share}/man" "${doc}/changelog" COMMAND_ERROR_IS_FATAL ANY)
# Directories are created with the umask of whoever runs cpack.
execute_process(COMMAND chmod -R go=rX "${share}/.." COMMAND_ERROR_IS_FATAL ANY)
