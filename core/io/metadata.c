// SPDX-License-Identifier: GPL-3.0-or-later
// Exif, XMP and IPTC, by Exiv2, which GIMP reads them with too.
//
// People blur to hide things, and cameras and editors put small copies of a picture in all three.
// Their places cannot all be listed, so a tag is judged by what it holds: it goes if it is binary
// and long enough for a picture, or text that looks like encoded data.
#include "core/io/private.h"

#include <gexiv2/gexiv2.h>

// gexiv2 0.16 deprecates the try_ functions for names that mean something else in 0.14.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// In bytes or characters. The smallest JPEG needs about as many for its tables alone.
enum { ROOM_FOR_A_PICTURE = 256 };

// Exiv2's table of XMP namespaces is shared, and is changed by reading.
static GMutex exiv2;

// They describe the old file's own layout, or point to data that the new one does not have.
static const char unwanted_tags[] =
    "^Exif\\.(?!Image\\.|Photo\\.|GPSInfo\\.|Iop\\.)|^Exif\\.Photo\\.MakerNote$|"
    "^Exif\\.Image\\.(NewSubfileType|Image(Width|Length|Resources|SourceData)|BitsPerSample|"
    "Compression|PhotometricInterpretation|FillOrder|Strip|Tile|RowsPerStrip|SamplesPerPixel|"
    "SampleFormat|S?M(in|ax)SampleValue|ExtraSamples|PlanarConfiguration|Predictor|ColorMap|"
    "SubIFDs|JPEG|YCbCr(Coefficients|SubSampling)|ReferenceBlackWhite|Ink|NumberOfInks|DotRange|"
    "InterColorProfile|XMLPacket|IPTCNAA|DNGPrivateData)|^Iptc\\.Application2\\.Preview|"
    "^Xmp\\.(xmp\\.Thumbnails|xmpNote\\.|GImage\\.|GDepth\\.|G?Container\\.|Device\\.|hdrgm\\.|"
    "G?Camera\\.(MicroVideo|MotionPhoto))";

bool fb_text_could_hold_picture(const char *text, size_t length) {
  int run = 0, digits = 0; // of the characters of base64, which lines may break
  for (size_t i = 0; i < length; i++) {
    if (g_ascii_isalnum(text[i]) || strchr("+/-_", text[i])) {
      digits += g_ascii_isdigit(text[i]);
      if (++run >= ROOM_FOR_A_PICTURE && digits > 0)
        return true;
    } else if (text[i] != '\n' && text[i] != '\r') {
      run = digits = 0;
    }
  }
  return false;
}

static bool could_hold_picture(GExiv2Metadata *metadata, const char *tag) {
  const char *type = gexiv2_metadata_try_get_tag_type(tag, NULL);
  const bool is_text =
      g_str_has_prefix(tag, "Xmp.") || g_str_has_prefix(tag, "Exif.Image.XP") ||
      (!strstr(tag, ".0x") && type &&
       g_strv_contains((const char *[]){"Ascii", "String", "Comment", NULL}, type));
  if (is_text) {
    g_autofree char *text = gexiv2_metadata_try_get_tag_string(metadata, tag, NULL);
    return text && fb_text_could_hold_picture(text, strlen(text));
  }
  g_autoptr(GBytes) raw = gexiv2_metadata_try_get_tag_raw(metadata, tag, NULL);
  return raw && g_bytes_get_size(raw) >= ROOM_FOR_A_PICTURE;
}

// An XMP structure goes whole, since Exiv2 cannot write an array that has lost an item.
static void remove_pictures(GExiv2Metadata *metadata, char **tags) {
  g_autoptr(GRegex) unwanted = g_regex_new(unwanted_tags, G_REGEX_RAW, 0, NULL);
  g_autoptr(GHashTable) gone = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (char **tag = tags; *tag; tag++)
    if (g_regex_match(unwanted, *tag, 0, NULL) || could_hold_picture(metadata, *tag))
      g_hash_table_add(gone, g_strndup(*tag, strcspn(*tag, "[/")));
  for (char **tag = tags; *tag; tag++) {
    g_autofree char *structure = g_strndup(*tag, strcspn(*tag, "[/"));
    if (g_hash_table_contains(gone, structure))
      gexiv2_metadata_try_clear_tag(metadata, *tag, NULL);
  }
  g_strfreev(tags);
}

FbMetadata *fb_metadata_read(const char *path) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exiv2);
  gexiv2_initialize();
  gexiv2_log_set_level(GEXIV2_LOG_LEVEL_MUTE); // it would log damaged tags as critical errors
  GExiv2Metadata *metadata = gexiv2_metadata_new();
  if (!gexiv2_metadata_open_path(metadata, path, NULL))
    g_clear_object(&metadata);
  return metadata;
}

void fb_metadata_unref(FbMetadata *metadata) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exiv2);
  g_object_unref(metadata);
}

int fb_metadata_orientation(const char *path) {
  g_autoptr(FbMetadata) metadata = fb_metadata_read(path);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exiv2);
  const int orientation = metadata ? (int)gexiv2_metadata_try_get_orientation(metadata, NULL) : 1;
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

FbExifFacts fb_exif_facts(FbByteSpan exif) {
  FbExifFacts facts = {.orientation = 1};
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exiv2);
  gexiv2_initialize();
  GExiv2Metadata *metadata = gexiv2_metadata_new();
  if (exif.size >= 16 &&
      gexiv2_metadata_from_app1_segment(metadata, exif.data, (long)exif.size, NULL)) {
    const int orientation = (int)gexiv2_metadata_try_get_orientation(metadata, NULL);
    facts.orientation = orientation >= 1 && orientation <= 8 ? orientation : 1;
    facts.focal_length_35mm = (double)gexiv2_metadata_try_get_tag_long(
        metadata, "Exif.Photo.FocalLengthIn35mmFilm", NULL);
  }
  g_object_unref(metadata);
  return facts;
}

void fb_metadata_complete(FbMetadata *metadata, FbPictureFile *file) {
  static const char *const resolutions[] = {"Exif.Image.XResolution", "Exif.Image.YResolution"};
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exiv2);
  g_autofree char *rule =
      gexiv2_metadata_try_get_tag_string(metadata, "Exif.Iop.InteroperabilityIndex", NULL);
  if (!file->profile && file->type == FB_FILE_JPEG && file->picture->format->colors == 3 &&
      g_strcmp0(rule, "R03") == 0)
    file->profile = fb_profile_adobe_rgb();
  const bool metric =
      gexiv2_metadata_try_get_tag_long(metadata, "Exif.Image.ResolutionUnit", NULL) == 3;
  for (int i = 0, dots = 0, units = 0; i < 2; i++)
    if (file->dpi[i] == 0 &&
        gexiv2_metadata_try_get_exif_tag_rational(metadata, resolutions[i], &dots, &units, NULL) &&
        dots > 0 && units > 0)
      file->dpi[i] = (metric ? 2.54 : 1) * dots / units;
}

// The picture has been turned upright.
static void describe_picture(GExiv2Metadata *metadata, FbSize size) {
  const struct {
    const char *tag;
    int value;
  } facts[] = {
      {"Exif.Image.Orientation", 1},
      {"Xmp.tiff.Orientation", 1},
      {"Exif.Photo.PixelXDimension", size.width},
      {"Exif.Photo.PixelYDimension", size.height},
      {"Xmp.exif.PixelXDimension", size.width},
      {"Xmp.exif.PixelYDimension", size.height},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
    g_autofree char *text = g_strdup_printf("%d", facts[i].value);
    if (gexiv2_metadata_try_has_tag(metadata, facts[i].tag, NULL))
      gexiv2_metadata_try_set_tag_string(metadata, facts[i].tag, text, NULL);
  }
}

bool fb_metadata_write(FbMetadata *metadata, FbMetadataKinds kinds, const FbPictureFile *file,
                       const char *path, GError **error) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exiv2);
  if (!kinds.exif)
    gexiv2_metadata_clear_exif(metadata);
  if (!kinds.xmp)
    gexiv2_metadata_clear_xmp(metadata);
  if (!kinds.iptc)
    gexiv2_metadata_clear_iptc(metadata);
  remove_pictures(metadata, gexiv2_metadata_get_exif_tags(metadata));
  remove_pictures(metadata, gexiv2_metadata_get_xmp_tags(metadata));
  remove_pictures(metadata, gexiv2_metadata_get_iptc_tags(metadata));
  g_autofree char *comment = gexiv2_metadata_try_get_comment(metadata, NULL);
  if (comment && (!kinds.comment || fb_text_could_hold_picture(comment, strlen(comment)))) {
    gexiv2_metadata_clear_comment(metadata);
    g_clear_pointer(&comment, g_free);
  }
  describe_picture(metadata, file->picture->size);
  const bool any = comment || gexiv2_metadata_has_exif(metadata) ||
                   gexiv2_metadata_has_xmp(metadata) || gexiv2_metadata_has_iptc(metadata);
  return !any || file->type == FB_FILE_EXR || gexiv2_metadata_save_file(metadata, path, error);
}
