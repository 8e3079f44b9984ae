import io

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageCms

from randomswap import core, datasets
from randomswap.datasets import limits
from randomswap.datasets.images import decoding, pixel_points

PIXELS = np.random.default_rng(1).integers(0, 256, (2, 10, 13, 3), np.uint8)  # no multiple of 4


@pytest.fixture
def saved(tmp_path):
    def save(image, name="a.png", **options):
        if not isinstance(image, Image.Image):
            image = Image.fromarray(image)
        image.save(tmp_path / name, **options)
        return tmp_path / name

    return save


def test_points_are_pixels_or_blocks_or_the_blocks_of_a_difference(saved):
    first = saved(PIXELS[0])
    second = saved(PIXELS[1], "b.bmp")
    grey = [np.asarray(Image.open(path).convert("L"), int) for path in (first, second)]
    np.testing.assert_array_equal(datasets.read(first).points, PIXELS[0].reshape(-1, 3))
    blocks = datasets.read(first, quantise="blocks").points
    difference = datasets.read((first, second)).points
    assert blocks.shape == difference.shape == (12, 16)
    np.testing.assert_array_equal(blocks[6], grey[0][4:8, 8:12].ravel())
    np.testing.assert_array_equal(difference[6], (grey[1] - grey[0])[4:8, 8:12].ravel())


@pytest.mark.parametrize("way", pixel_points.WAYS.values())
def test_with_a_code_for_each_point_the_picture_comes_back_whole(way):
    image = pixel_points.ImagePoints(list(PIXELS), way)
    points = image.dataset().points
    assert image.psnr(image.rebuilt(points, np.arange(len(points)))) == np.inf


def test_psnr_is_that_of_the_mse():
    data = datasets.load("china")
    step = core.kmeans(data.points, 8, seed=1).finish()
    image = data._origin
    psnr = image.psnr(image.rebuilt(step.centroids, step.labels))
    assert psnr == pytest.approx(10 * np.log10(255**2 / step.nmse), abs=0.01)


def test_a_picture_is_read_as_it_looks(saved):
    exif = Image.Exif()
    exif[274] = 6  # held upright
    np.testing.assert_array_equal(datasets.read(saved(PIXELS[0], exif=exif))._origin.original, np.rot90(PIXELS[0], -1))
    assert datasets.read(saved(np.full((1, 1), 257 * 100, np.uint16))).points.tolist() == [[100] * 3]


def test_a_large_picture_is_scaled_down_and_says_so_and_a_huge_one_is_refused(saved, monkeypatch):
    monkeypatch.setattr(decoding, "WORKING_PIXELS", 40)
    data = datasets.read(saved(PIXELS[0]))
    assert 30 <= len(data.points) <= 40
    assert "a copy at 7×5" in data.notes[0]
    monkeypatch.setattr(limits, "PIXELS", 129)
    with pytest.raises(ValueError, match="limit of 129 pixels"):
        datasets.read(saved(PIXELS[0]))


def test_frames_must_be_two_of_one_size_and_whole(saved):
    path = saved(PIXELS[0])
    with pytest.raises(ValueError, match="needs two pictures"):
        datasets.read(path, quantise="difference")
    with pytest.raises(ValueError, match="one size, not 13×10 and 13×4"):
        datasets.read((path, saved(PIXELS[1, :4], "b.png")))
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(ValueError, match="a.png: this picture is damaged"):
        datasets.read(path)


def quantised(path, k):
    data = datasets.read(path)
    done = core.guided_swap(data.points, k, seed=1).finish()
    return Image.open(io.BytesIO(data._origin.quantised(done.centroids, done.labels)[0]))


@pytest.mark.parametrize(
    ("mode", "name"),
    [*((mode, "a.png") for mode in ("1", "L", "LA", "P", "RGBA", "I;16")), ("CMYK", "a.jpg"), ("L", "a.jpg")]
    + [("F", "a.tif"), ("L", "a.tif"), ("RGB", "a.tif"), ("RGBA", "a.webp"), ("RGB", "a.avif")],
)
@pytest.mark.parametrize("working", [40, 999])
def test_exif_turns_every_mode(saved, monkeypatch, mode, name, working):
    monkeypatch.setattr(decoding, "WORKING_PIXELS", working)
    exif = Image.Exif()
    exif[274] = 6  # held upright
    top_is_white = np.repeat([255, 0], 64).reshape(8, 16).astype(np.uint8)
    path = saved(Image.fromarray(top_is_white).convert(mode), name, exif=exif)
    turned = np.asarray(quantised(path, 2).convert("L"))
    np.testing.assert_array_equal(turned > 128, np.rot90(top_is_white, -1) > 128)


@pytest.mark.parametrize("kind", ["RGBA", "soft", "palette", "RGB", "grey", "16 bits"])
def test_transparency_is_kept_and_takes_no_colour(saved, kind):
    places = np.arange(12, dtype=np.uint8).reshape(3, 4) % 3
    colours = np.array([[9, 9, 9, 0], [200, 0, 0, 255], [0, 0, 200, 100 if kind == "soft" else 255]], np.uint8)
    indexed = Image.fromarray(places)
    indexed.putpalette(colours[:, :3].tobytes())
    image, clear = {
        "palette": (indexed, 0),
        "RGB": (colours[places, :3], (9, 9, 9)),
        "grey": (100 * places, 0),
        "16 bits": (25700 * places.astype(np.uint16), 0),
    }.get(kind, (colours[places], None))
    options = {} if clear is None else {"transparency": clear}
    output = quantised(saved(image, **options), 2)
    if kind in ("grey", "16 bits"):
        colours[1:, :3] = [[100], [200]]
    pixels = np.asarray(output.convert("RGBA"))
    assert output.mode == "P"
    np.testing.assert_array_equal(pixels[..., 3], colours[places, 3])
    np.testing.assert_array_equal(pixels[places > 0], colours[places][places > 0])


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize(
    ("kind", "black", "white"),
    [("u2", 0, 4095), ("u2", 0, 65535), ("u4", 0, 2**32 - 1), ("i4", -5e6, 5e6), ("i2", -900, 900)]
    + [("f4", 0, 1), ("f4", 0, 255), ("f4", 1000, 1001), ("f8", 0, 1e-3)],
)
def test_a_deep_tiff_keeps_its_tones(tmp_path, kind, black, white, channels):
    ramp = np.linspace(black, white, 16).astype(kind).reshape(2, 8, 1).repeat(channels, 2).squeeze()
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, ramp, photometric="rgb" if channels == 3 else "minisblack")
    np.testing.assert_allclose(datasets.read(path).points[:, 0], np.linspace(0, 255, 16), atol=1)


@pytest.mark.parametrize("name", ["a.heic", "a.avif", "a.webp"])
def test_newer_formats_open_and_a_cut_one_is_called_damaged(saved, name):
    pillow_heif.register_heif_opener()
    pixels = np.kron(PIXELS[0, :2, :2], np.ones((32, 32, 1), np.uint8))
    path = saved(pixels, name, quality=95)
    assert np.abs(datasets.read(path).points - pixels.reshape(-1, 3)).mean() < 6
    cut = path.with_stem("cut")
    for size in 40, path.stat().st_size - 30:
        cut.write_bytes(path.read_bytes()[:size])
        with pytest.raises(ValueError, match="this picture is damaged"):
            datasets.read(cut)


@pytest.mark.parametrize("way", pixel_points.WAYS.values())
def test_a_large_animation_comes_back_at_its_own_size(saved, monkeypatch, way):
    monkeypatch.setattr(decoding, "WORKING_PIXELS", 40)
    data = datasets.read(saved(PIXELS[0], save_all=True, append_images=[Image.fromarray(PIXELS[1])]), quantise=way)
    done = core.kmeans(data.points, 3, seed=1).finish()
    output = Image.open(io.BytesIO(data._origin.quantised(done.centroids, done.labels)[0]))
    assert output.size == (13, 10)
    if way == "colours":
        palette = np.rint(done.centroids)
        nearest = ((PIXELS[0][:, :, None] - palette) ** 2).sum(axis=3).argmin(axis=2)
        np.testing.assert_array_equal(output.convert("RGB"), palette[nearest])


@pytest.mark.parametrize(("kind", "k"), [("JPEG", 4), ("PNG", 300), ("TIFF", 4), ("WEBP", 4)])
def test_a_quantised_picture_keeps_its_colour_profile(read, kind, k):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    file = io.BytesIO()
    pixels = np.random.default_rng(1).integers(0, 256, (24, 24, 3), np.uint8)
    Image.fromarray(pixels).save(file, kind, icc_profile=profile)
    for way, expected in ("colours", profile), ("blocks", None):
        data = read(file.getvalue(), quantise=way)
        content, _ = data._origin.quantised(data.points[:k], None)
        assert Image.open(io.BytesIO(content)).info.get("icc_profile") == expected
