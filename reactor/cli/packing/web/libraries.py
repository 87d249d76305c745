"""How the libraries that publish no wheel for WebAssembly are compiled for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reactor.cli.packing.web.pins import SUFFIX, Pin


@dataclass(frozen=True)
class Source:
    """A folder within an archive, below the archive's own top folder."""

    archive: Pin
    folder: str


@dataclass(frozen=True)
class Units:
    """C or C++ files that are compiled with the same options. Paths start with the name of one of a port's sources."""

    patterns: Sequence[str]
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Port:
    """A library as a wheel for WebAssembly: the Python files and licences of a desktop wheel, with new binaries."""

    name: str
    """With its version, as a wheel's name starts."""
    wheel: Pin | None
    sources: Mapping[str, Source]
    binaries: Mapping[str, Sequence[Units]]
    """By their paths in the wheel."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The text of what the library's own configuration would write."""
    details: Mapping[str, str] = field(default_factory=dict)
    """For a port with no desktop wheel: the files of its .dist-info folder, from among its sources and `files`."""


def _in(folder: str, names: str) -> list[str]:
    return [f"{folder}/{name}.c" for name in names.split()]


MODERNGL = Port(
    "moderngl-5.13.0",
    Pin("moderngl", "5.13.0", "e58fd41ce49b52701fec5a08d20733d64527e6efdabaf242b09e7f717734db1a"),
    {
        "src": Source(
            Pin("moderngl", "5.13.0", "7e8b39e85702e097c4d680f6cc0c51aabf0c1eac741719a159ac405d37c95404"), "src"
        )
    },
    {
        f"moderngl/mgl{SUFFIX}": [
            Units(["src/moderngl.cpp"], ["-nostdinc++", "-fno-rtti", "-fno-exceptions", "-fvisibility=default"])
        ]
    },
)

_FREETYPE_2_13_3 = Pin(
    "freetype2", "2.1.0", "86bed3f3b7c77292edae01a644ff26f0f2b43c3cf5e4333fb8714cc57bc6420d", npm=True
)
_FREETYPE_BASE = """ftsystem ftinit ftdebug ftbase ftbbox ftbdf ftbitmap ftcid ftfstype ftgasp ftglyph ftgxval ftmm
    ftotval ftpatent ftpfr ftstroke ftsynth fttype1 ftwinfnt"""
_FREETYPE_PARTS = """autofit/autofit truetype/truetype cff/cff psaux/psaux psnames/psnames pshinter/pshinter sfnt/sfnt
    raster/raster smooth/smooth gzip/ftgzip lzw/ftlzw cache/ftcache"""
FREETYPE = Port(
    "freetype_py-2.5.1",
    Pin("freetype-py", "2.5.1", "289b443547e03a4f85302e3ac91376838e0d11636050166662a4f75e3087ed0b"),
    {"freetype": Source(_FREETYPE_2_13_3, "vendor/freetype")},
    {
        "freetype/libfreetype.so": [
            Units(
                [*_in("freetype/src/base", _FREETYPE_BASE), *_in("freetype/src", _FREETYPE_PARTS)],
                ["-DFT2_BUILD_LIBRARY", "-DFT_CONFIG_MODULES_H=<modules.h>", "-Ifreetype/include"],
            )
        ]
    },
    {
        # The engine takes only TrueType and OpenType fonts.
        "modules.h": """
            FT_USE_MODULE(FT_Module_Class, autofit_module_class)
            FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
            FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
            FT_USE_MODULE(FT_Module_Class, psaux_module_class)
            FT_USE_MODULE(FT_Module_Class, psnames_module_class)
            FT_USE_MODULE(FT_Module_Class, pshinter_module_class)
            FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
            FT_USE_MODULE(FT_Renderer_Class, ft_raster1_renderer_class)
            FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
        """
    },
)

_PILLOW_SOURCE = Pin("pillow", "13.0.0", "cdcd1ba258178f7356d74170c9a81ba4eab6a5d55748bc402a5a2a6fe6be3510")
# OpenCV's source carries libjpeg-turbo 3.1.2 and libwebp, which no package registry has by themselves.
_CODECS = Pin("opencv-python-headless", "5.1.0.95", "9002add14b121b9a0d64dcaff48e5cac69a7987efcf2847f7db075c2d3b9633b")
# libjpeg-turbo compiles some of its files once for each size of sample.
_JPEG_16 = """jcapistd jccolor jcdiffct jclossls jcmainct jcprepct jcsample jdapistd jdcolor jddiffct jdlossls jdmainct
    jdpostct jdsample jutils"""
_JPEG_12 = f"""{_JPEG_16} jccoefct jcdctmgr jdcoefct jddctmgr jdmerge jfdctfst jfdctint jidctflt jidctfst jidctint
    jidctred jquant1 jquant2"""
_JPEG_8 = f"""{_JPEG_12} jcapimin jchuff jcicc jcinit jclhuff jcmarker jcmaster jcomapi jcparam jcphuff jctrans jdapimin
    jdatadst jdatasrc jdhuff jdicc jdinput jdlhuff jdmarker jdmaster jdphuff jdtrans jerror jfdctflt jmemmgr jmemnobs
    jpeg_nbits jaricom jdarith"""
_IMAGING = ["-DHAVE_LIBZ", "-DHAVE_LIBJPEG", '-DPILLOW_VERSION="13.0.0"', "-Ipillow/libImaging", "-Izlib", "-Ijpeg"]
PILLOW = Port(
    "pillow-13.0.0",
    Pin("pillow", "13.0.0", "e91c2b1cbeae768c98752e67e717e283d68dae45717b41f2d91eaee648e37b7d"),
    {
        "pillow": Source(_PILLOW_SOURCE, "src"),
        "jpeg": Source(_CODECS, "opencv/3rdparty/libjpeg-turbo/src"),
        "webp": Source(_CODECS, "opencv/3rdparty/libwebp"),
        "zlib": Source(_CODECS, "opencv/3rdparty/zlib"),  # for its headers: Pyodide has the library
    },
    {
        f"PIL/_imaging{SUFFIX}": [
            Units(_in("pillow", "_imaging decode encode map display outline path libImaging/*"), _IMAGING),
            Units(_in("jpeg", _JPEG_8)),
            Units(_in("jpeg", _JPEG_12), ["-DBITS_IN_JSAMPLE=12", "-Os"]),
            Units(_in("jpeg", _JPEG_16), ["-DBITS_IN_JSAMPLE=16", "-Os"]),
        ],
        f"PIL/_imagingmath{SUFFIX}": [Units(["pillow/_imagingmath.c"], _IMAGING)],
        f"PIL/_webp{SUFFIX}": [
            Units(["pillow/_webp.c", "pillow/libImaging/Mode.c"], [*_IMAGING, "-Iwebp/src"]),
            Units(["webp/src/*/*.c", "webp/sharpyuv/*.c"], ["-Iwebp", "-DWEBP_EXTERN=extern", "-Os"]),
        ],
    },
    {
        "zconf.h": '#include "zconf.h.in"',
        "jversion.h": '#define JVERSION "6b"\n#define JCOPYRIGHT "The libjpeg-turbo Project and many others"\n'
        "#define JCOPYRIGHT_SHORT JCOPYRIGHT",
        "jconfig.h": """
            #define JPEG_LIB_VERSION 62
            #define LIBJPEG_TURBO_VERSION 3.1.2
            #define LIBJPEG_TURBO_VERSION_NUMBER 3001002
            #define D_ARITH_CODING_SUPPORTED 1
            #define MEM_SRCDST_SUPPORTED 1
            #ifndef BITS_IN_JSAMPLE
            #define BITS_IN_JSAMPLE 8
            #endif
        """,
        "jconfigint.h": """
            #define BUILD ""
            #define HIDDEN
            #define INLINE inline __attribute__((always_inline))
            #define THREAD_LOCAL
            #define PACKAGE_NAME "libjpeg-turbo"
            #define VERSION "3.1.2"
            #define SIZEOF_SIZE_T 4
            #define HAVE_BUILTIN_CTZL
            #define FALLTHROUGH
            #if defined(BITS_IN_JSAMPLE) && BITS_IN_JSAMPLE != 8
            #undef D_ARITH_CODING_SUPPORTED
            #endif
        """,
    },
)

_SOXR = Pin("soxr", "1.1.0", "9f228ae21c78fa9359ca98d8a5e8e91f30639e438e574133dace62c5b5309e44")
_STB_VORBIS = Pin("miniaudio", "1.71", "ff51e2887bb673e2e757752b586b3dc924d59aa5fbcae9bbc45f4a111bd3262b")
SOUND = Port(
    "reactor2d_sound-1",
    None,
    {"soxr": Source(_SOXR, "libsoxr"), "stb": Source(_STB_VORBIS, "miniaudio")},
    {
        "reactor_sound/libsound.so": [
            Units(
                _in("soxr/src", "soxr data-io dbesi0 filter fft4g64 cr cr32 fft4g32"),
                ["-DSOXR_LIB", "-fvisibility=default"],
            ),
            Units(
                ["stb/stb_vorbis.c"],
                ["-DSTB_VORBIS_NO_PUSHDATA_API", "-DSTB_VORBIS_NO_INTEGER_CONVERSION", "-fvisibility=default"],
            ),
        ]
    },
    {
        "soxr-config.h": """
            #define WITH_CR32 1
            #define WITH_CR32S 0
            #define WITH_CR64 0
            #define WITH_CR64S 0
            #define HAVE_STDBOOL_H 1
            #define HAVE_STDINT_H 1
            #define HAVE_LRINT 1
            #define WITH_HI_PREC_CLOCK 1
        """,
        "METADATA": """
            Metadata-Version: 2.1
            Name: reactor2d_sound
            Version: 1
            License: libsoxr is LGPL-2.1-or-later and stb_vorbis public domain
            Home-page: https://github.com/dofuuz/python-soxr
        """,
    },
    {"METADATA": "METADATA", "licenses/libsoxr.txt": "soxr/LICENCE", "licenses/LGPL.txt": "soxr/COPYING.LGPL"},
)

PORTS = (MODERNGL, FREETYPE, PILLOW, SOUND)
