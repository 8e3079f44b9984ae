import numpy as np
import pytest
from PIL import Image

from randomswap import core, datasets
from randomswap.datasets import images, limits

PIXELS = np.random.default_rng(1).integers(0, 256, (2, 10, 13, 3), np.uint8)  # no multiple of 4


@pytest.fixture
def saved(tmp_path):
    def save(image, name="a.png", **options):
        (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(tmp_path / name, **options)
        return tmp_path / name

    return save


def test_points_are_pixels_or_blocks_or_the_blocks_of_a_difference(saved):
    first, second = saved(PIXELS[0]), saved(PIXELS[1], "b.bmp")
    grey = [np.asarray(Image.open(path).convert("L"), int) for path in (first, second)]
    np.testing.assert_array_equal(datasets.read(first).points, PIXELS[0].reshape(-1, 3))
    blocks, difference = datasets.read(first, quantise="blocks").points, datasets.read((first, second)).points
    assert blocks.shape == difference.shape == (12, 16)
    np.testing.assert_array_equal(blocks[6], grey[0][4:8, 8:12].ravel())
    np.testing.assert_array_equal(difference[6], (grey[1] - grey[0])[4:8, 8:12].ravel())


@pytest.mark.parametrize("way", images.WAYS.values())
def test_with_a_code_for_each_point_the_picture_comes_back_whole(way):
    image = images.Image(list(PIXELS), way)
    points = image.dataset().points
    assert image.psnr(image.rebuilt(points, np.arange(len(points)))) == np.inf


def test_psnr_is_that_of_the_mse():
    data = datasets.load("china")
    step, image = core.kmeans(data.points, 8, seed=1).finish(), data._origin
    psnr = image.psnr(image.rebuilt(step.centroids, step.labels))
    assert psnr == pytest.approx(10 * np.log10(255**2 / step.nmse), abs=0.01)


def test_a_picture_is_read_as_it_looks(saved):
    exif = Image.Exif()
    exif[274] = 6  # held upright
    np.testing.assert_array_equal(datasets.read(saved(PIXELS[0], exif=exif))._origin.original, np.rot90(PIXELS[0], -1))
    assert datasets.read(saved(Image.new("RGBA", (1, 1), (9, 9, 9, 0)))).points.tolist() == [[255] * 3]
    assert datasets.read(saved(np.full((1, 1), 257 * 100, np.uint16))).points.tolist() == [[100] * 3]


def test_a_large_picture_is_scaled_down_and_says_so_and_a_huge_one_is_refused(saved, monkeypatch):
    monkeypatch.setattr(images, "WORKING_PIXELS", 40)
    data = datasets.read(saved(PIXELS[0]))
    assert 30 <= len(data.points) <= 40
    assert data.notes == ("The picture is scaled down to 7×5.",)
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
