# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2154
# How each of Debian's source packages is built for Windows, with as little in it as will do.

recipe() {
  case $1 in
  zlib) # Debian's copy lacks the files that its own build needs on Windows.
    compile_library z ./*.c -- zlib.h zconf.h
    describe zlib 1.3.1 -lz
    ;;
  libpng1.6) with_cmake -DPNG_{SHARED,TESTS,TOOLS}=OFF ;;
  libjpeg-turbo) with_cmake -D{ENABLE_SHARED,WITH_TURBOJPEG,WITH_SIMD}=OFF ;;
  tiff) with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -D{cxx,webp}=OFF ;;
  libwebp)
    with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
    ;;
  giflib)
    compile_library gif {dgif_lib,egif_lib,gifalloc,gif_err,gif_hash,openbsd-reallocarray}.c -- gif_lib.h
    ;;
  libimagequant)
    compile_library imagequant -DLIQ_EXPORT=extern \
      {blur,kmeans,libimagequant,mediancut,mempool,nearest,pam}.c -- libimagequant.h
    describe imagequant 2.17 -limagequant
    ;;
  libarchive)
    with_cmake -DENABLE_{TAR,CPIO,CAT,UNZIP,TEST,ACL,XATTR,ICONV,EXPAT,CNG,OPENSSL,WERROR}=OFF \
      -DPOSIX_REGEX_LIB=NONE
    ;;
  curl) # With Windows' own TLS and certificates.
    with_cmake_in_one_piece -D{CURL_USE_SCHANNEL,HTTP_ONLY,ENABLE_UNICODE}=ON -DCURL_{ZLIB,BROTLI,ZSTD}=OFF \
      -D{BUILD_CURL_EXE,BUILD_EXAMPLES,BUILD_LIBCURL_DOCS,BUILD_MISC_DOCS,ENABLE_CURL_MANUAL}=OFF \
      -D{CURL_USE_LIBPSL,CURL_USE_LIBSSH2,USE_NGHTTP2,USE_LIBIDN2}=OFF
    ;;
  imath) with_cmake -DIMATH_HALF_USE_LOOKUP_TABLE=OFF ;;
  openexr)
    sed -i '/OpenEXRUtil/d' src/lib/CMakeLists.txt
    sed -i 's/ -lOpenEXRUtil[^ ]*//' cmake/OpenEXR.pc.in
    with_cmake -DOPENEXR_{BUILD_TOOLS,INSTALL_EXAMPLES}=OFF -DOPENEXR_INSTALL_PKG_CONFIG=ON
    ;;
  libde265) # Only the decoder.
    sed -i -E '/add_subdirectory \(encoder\)|^ *en265\.cc/d' libde265/CMakeLists.txt
    with_cmake -DENABLE_{SDL,DECODER}=OFF
    ;;
  libheif) # In the one piece, the names in these files would be defined twice.
    sed -i '1i #pragma once' libheif/plugins/nalu_utils.h
    echo 'set_source_files_properties(plugins/encoder_mask.cc plugins/nalu_utils.cc image-items/tiled.cc
      PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)' >>libheif/CMakeLists.txt
    with_cmake_in_one_piece -DWITH_{EXAMPLES,GDK_PIXBUF,LIBSHARPYUV}=OFF \
      -D{BUILD_DOCUMENTATION,ENABLE_PLUGIN_LOADING,ENABLE_MULTITHREADING_SUPPORT}=OFF
    ;;

  libffi) with_configure --disable-{shared,docs,multi-os-directory} ;;
  pcre2) with_cmake -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF ;;
  gettext) # Only libintl, whose rules name a file of the folder above without using it.
    cd gettext-runtime/intl && touch ../config.h
    with_configure --disable-static --enable-threads=windows
    ;;
  glib2.0)
    CFLAGS+=' -O1 -DPCRE2_STATIC' with_meson -Dtests=false -Dxattr=false -Dnls=enabled
    # The tools that other packages run must be this system's.
    sed -i 's|^bindir=.*|bindir=/usr/bin|' "$prefix"/lib/pkgconfig/g{lib,io}-2.0.pc
    ;;
  lcms2) with_meson ;;
  json-glib) with_meson -Dtests=false -Dconformance=false ;;
  babl) # Without its conversions' copies for newer processors.
    sed -i -e "s/^if host_cpu_family == 'x86_64'/if false/" -e "s/, '-DBABL_SIMDFREE'//" extensions/meson.build
    sed -i -E "/^subdir\('(tests|tools|bin)'\)/d" meson.build
    CFLAGS+=' -O1' with_meson -Denable-{gir,vapi}=false -Dwith-docs=false
    ;;
  gegl) # Only the basic operations, and without their copies for newer processors.
    sed -i "s/^if host_cpu_family == 'x86_64'/if false/" operations/*/meson.build
    sed -i -E "/^subdir\('(common-gpl3.|common-cxx|external|json|seamless-clone)'\)/d" operations/meson.build
    sed -i -e 's/, gegl_ctx_lib//' -e "s|^subdir('tools')|gen_loader = find_program('tools/gen-loader.py')|" meson.build
    sed -i -E "/^subdir\('(libs.ctx|seamless-clone|bin|examples|tests|perf|po|docs)'\)/d" meson.build
    with_meson -Dintrospection=false -Ddocs=false
    ;;
  pixman) with_meson ;;
  expat) cd expat && with_cmake -DEXPAT_{BUILD_TOOLS,BUILD_EXAMPLES,BUILD_TESTS,BUILD_DOCS,SHARED_LIBS}=OFF ;;
  freetype) with_meson ;;
  fontconfig) with_meson ;;
  cairo) with_meson -D{glib,png,zlib,freetype,fontconfig,dwrite}=enabled ;;
  harfbuzz) # As one file it compiles many times as fast.
    "$tools-g++" -w -shared -static-lib{gcc,stdc++} -fno-{exceptions,rtti} -DHB_{DLL_EXPORT,NO_AAT} -Wa,-mbig-obj \
      -DHAVE_{FREETYPE,GDI} -DHB_EXTERN='__declspec(dllexport)' "-I$prefix/include/freetype2" \
      src/harfbuzz.cc -o "$prefix/bin/libharfbuzz-0.dll" "-L$prefix/lib" -lfreetype -lgdi32 \
      "-Wl,--out-implib,$prefix/lib/libharfbuzz.dll.a"
    cp src/hb*.h "$prefix/include"
    describe harfbuzz 10.2 -lharfbuzz
    ;;
  fribidi) with_meson -D{docs,bin,tests}=false ;;
  pango1.0) with_meson -D{cairo,fontconfig,freetype}=enabled -Dbuild-{testsuite,examples}=false ;;
  gdk-pixbuf) with_meson -Dpng=enabled -Dgio_sniffing=false -Dbuiltin_loaders=png -D{man,tests,installed_tests}=false ;;
  at-spi2-core) describe libxml-2.0 99 && with_meson -Datk_only=true ;;
  libepoxy) with_meson -Dtests=false -Degl=no ;;
  gtk+3.0)
    sed -i -E "/^subdir\('(po|po-properties|libgail-util|docs.*)'\)/d" meson.build
    with_meson -D{introspection,demos,examples,tests}=false -Dbuiltin_immodules=yes
    ;;
  exiv2)
    CXXFLAGS+=' -O0 -Wa,-mbig-obj' with_cmake -DEXIV2_ENABLE_{BROTLI,INIH,VIDEO,NLS,LENSDATA}=OFF \
      -DEXIV2_BUILD_{EXIV2_COMMAND,SAMPLES,UNIT_TESTS}=OFF
    echo 'Libs: -lexpat -lz -lws2_32 -lpsapi -lshell32 -lstdc++' >>"$prefix/lib/pkgconfig/exiv2.pc"
    ;;
  gexiv2)
    # Its DLL has another name from version 0.16 on, so Frostbloom carries a copy of its own. The
    # copy's class is renamed, since one process holds both.
    local options=(-D{introspection,vapi,python3,tools}"=false")
    CXXFLAGS+=' -O0' with_meson "${options[@]}"
    rm -r _build
    CXXFLAGS+=" $(printf -- '-DGExiv2Metadata%s=FbExiv2Metadata%s ' '' '' Class{,} Private{,} _private_offset{,})" \
      prefix=$prefix/own with_meson "${options[@]}" --default-library=static
    ;;
  json-c) with_cmake -DBUILD_APPS=OFF -DDISABLE_WERROR=ON ;;
  libmypaint) # Debian has patched a file from which make would want to generate the others again.
    MAKEFLAGS='ACLOCAL=: AUTOCONF=: AUTOHEADER=: AUTOMAKE=:' \
      with_configure --disable-{static,i18n,introspection} --without-glib
    ;;
  gimp) build_gimp ;;
  *) die "there is no recipe for $1" ;;
  esac
}

# As one file a library compiles many times as fast. None of this C++ needs to be quick.
with_cmake_in_one_piece() {
  CXXFLAGS+=' -Os -Wa,-mbig-obj' with_cmake -DCMAKE_UNITY_BUILD{=ON,_BATCH_SIZE=0} "$@"
}

# compile_library NAME SOURCE... -- HEADER...
compile_library() {
  local name=$1 words=()
  while shift && [[ $1 != -- ]]; do words+=("$1"); done
  "$tools-gcc" -O2 -w -c "${words[@]}"
  mkdir -p "$prefix"/{include,lib/pkgconfig}
  "$tools-ar" rcs "$prefix/lib/lib$name.a" ./*.o
  cp "${@:2}" "$prefix/include"
}

# describe NAME VERSION LIBRARIES: for pkg-config.
describe() {
  printf 'Name: %s\nDescription: %s\nVersion: %s\nCflags: -I%s\nLibs: -L%s %s\n' \
    "$1" "$1" "$2" "$prefix/include" "$prefix/lib" "${3-}" >"$prefix/lib/pkgconfig/$1.pc"
}

# GIMP's libraries, its console program and Script-Fu. What needs Rust, Python or a run of GIMP itself
# is cut out: icons, extensions, the other plug-ins, and Script-Fu's names for enumerations.
build_gimp() {
  local name users=(app/core/gimpextension.c app/file-data/file-data-gex.c)
  for name in appstream-glib gobject-introspection-1.0 librsvg-2.0 mypaint-brushes-1.0 liblzma \
    poppler-glib poppler-data; do
    describe "$name" 99
  done
  echo brushesdir=/ >>"$prefix/lib/pkgconfig/mypaint-brushes-1.0.pc"
  {
    echo '#include <gdk-pixbuf/gdk-pixbuf.h>'
    grep -ohE '\bAs[A-Z][a-z]+' "${users[@]}" | sort -u | sed 's/.*/typedef GObject &;/'
    grep -ohE '\bAS_[A-Z_]+' "${users[@]}" | sort -u | sed 's/.*/#define & 0/'
    grep -ohP '\bas_[a-z_]+(?= \()' "${users[@]}" | sort -u | sed 's/.*/#define &(...) 0/'
  } >"$prefix/include/appstream-glib.h"

  sed -i -E -e 's/^if not pygobject_found/if false/' -e "s/bz2 = .*/bz2 = no_dep/" \
    -e "/^subdir\('(tools|po.*|desktop|menus|themes|extensions|modules|app-tools|docs|devel-docs)'\)/d" \
    -e "s|^subdir\('gimp-data'\)|cursors_sources = []\npickers_sources = []\nicons_imgs_sources = []\nicons_core_sources = []|" \
    -e "s|^subdir\('plug-ins'\)|plugin_executables = []\nsubdir('plug-ins/script-fu')|" \
    -e "s|^subdir\('data'\)|subdir('data/environ')|" \
    -e '/^# Make GIMP runnable without being installed/,/^subdir..libgimp.tests/d' meson.build
  sed -i -E -e "/^subdir\('(actions|dialogs|display|gui|menus|propgui|tools|widgets|tests)'\)/d" \
    -e '/^(libapp = |libapp_dep = )/,/^\)/d' -e '/^gui_libapps = /,/^\]/d' \
    -e '/gimpdbusservice_gen/d' -e '/^gimpmain_exe = /,$d' app/meson.build
  sed -i "/^test('app-config'/,\$d" app/config/meson.build
  sed -i 's/! gegl_has_operation (.*)/FALSE)/' app/sanity.c
  sed -i '/\bICON\b/d' build/windows/*.rc.in
  sed -i -E -e 's/^if not meson.is_cross_build\(\)/if true/' -e 's/if platform_windows/if false/' \
    -e "/^ *subdir\('(server|interpreter|test)'\)/d" plug-ins/script-fu/meson.build
  sed -i -E -e '/girepository.h/c typedef void GIRepository, GITypelib;' \
    -e '/Fetch the typelib/,/^    }/d' -e '/^ts_init_enum \(/,/^}/c unused (void) {}' \
    -e '/^ts_init_enums \(/,/^}/c ts_init_enums (scheme *sc, void *repo, const char *name) {}' \
    -e '/^static void +ts_init_enum /,/;/d' plug-ins/script-fu/libscriptfu/scheme-wrapper.c
  echo '(define RUN-NONINTERACTIVE 1)' >>plug-ins/script-fu/scripts/init/init.scm
  # The DLL of gexiv2 exports its copy of zlib.
  CFLAGS+=' -fpermissive -DLIBARCHIVE_STATIC' LDFLAGS+=' -Wl,--allow-multiple-definition' \
    with_meson -D{libunwind,libbacktrace}=false -Dcheck-update=no
  cp "$prefix"/bin/gimp-console{-3.0,}.exe # as GIMP's installer does
  # Its own scripts take many seconds of each start.
  rm -f "$prefix"/share/gimp/3.0/scripts/*.scm "$prefix"/lib/gimp/3.0/plug-ins/*/*.scm
}
