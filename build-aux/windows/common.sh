# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2034 # the scripts that source this use its variables
# What the scripts for Windows share. Sourcing it starts the script again inside the system that has
# MinGW-w64 and Wine, where build/ is the outside's build/windows/.
# shellcheck source=build-aux/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

tools=x86_64-w64-mingw32ucrt
[[ $HOME == "$root/build/home" ]] ||
  exec "$root/build-aux/debian13" --windows "build-aux/windows/${0##*/}" "$@"

sources=$root/build/sources
prefix=$root/build/prefix
build=$root/build/frostbloom
cross=(--cross-file "$root/build-aux/windows/cross.ini")
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:$prefix/share/pkgconfig

# Debian's source packages, in an order in which they build.
packages=(
  zlib libffi pcre2 gettext glib2.0 libpng1.6 libjpeg-turbo lcms2 json-glib babl pixman expat freetype
  fontconfig cairo harfbuzz fribidi pango1.0 gdk-pixbuf gegl tiff libwebp libarchive exiv2 gexiv2
  at-spi2-core libepoxy gtk+3.0 json-c libmypaint gimp giflib libimagequant curl imath openexr
  libde265 libheif
)

# Those that become part of Frostbloom's own files.
linked_in=(
  zlib libpng1.6 libjpeg-turbo tiff libwebp libarchive expat exiv2 gexiv2 giflib libimagequant curl
  imath openexr libde265 libheif
)
