<tool id="cdsift_coding_scan" name="cdsift scan a genome" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for genes and proteins</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        @SET_GENOME@
        cdsift coding-scan '$genome_path'
        --regions '$regions'
        #if 'gff' in str($extras)
            --gff '$gff'
        #end if
        ## A model of your own finds regions, which have no proteins.
        #if 'proteins' in str($extras) and not $advanced.model
            --proteins '$proteins'
        #end if
        #if 'cds' in str($extras) and not $advanced.model
            --cds '$cds'
        #end if
        #if 'track' in str($extras)
            --track '$track'
        #end if
        #if 'plot' in str($extras)
            --plot '$plot'
            #if $locus
                --locus ${shlex.quote(str($locus))}
            #end if
            #if $annotation
                --annotation '$annotation'
            #end if
        #end if
        --organism '$advanced.organism'
        --genetic-code '$advanced.genetic_code'
        $advanced.circular
        #if $advanced.model
            --model '$advanced.model'
        #end if
        $advanced.no_adapt
        #if str($advanced.window)
            --window $advanced.window
        #end if
        #if str($advanced.step)
            --step $advanced.step
        #end if
        --strand '$advanced.strand'
        @THREADS@
    ]]></command>
    <inputs>
        <expand macro="genome" formats="@SEQUENCES@"/>
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="Besides the BED file, write">
            <option value="gff" selected="true">The genes as GFF3</option>
            <option value="proteins" selected="true">Their proteins</option>
            <option value="cds">Their coding sequences</option>
            <option value="track">A score track for a genome browser</option>
            <option value="plot">A picture of one locus</option>
        </param>
        <expand macro="text" argument="--locus" label="Locus for the picture" help="As in chr1:5000-25000. By default, the first 20 kb."/>
        <param argument="--annotation" type="data" format="gtf,gff3,gff,gff3.gz" optional="true" label="Known genes for the picture" help="They are drawn beside those found, and change no result."/>
        <section name="advanced" title="Advanced options">
            <param argument="--organism" type="select" label="Kind of organism">
                <option value="auto" selected="true">Decide for each contig</option>
                <option value="prokaryote">Prokaryote: genes have no introns</option>
                <option value="eukaryote">Eukaryote</option>
            </param>
            <param argument="--genetic-code" type="select" label="Genetic code">
                <option value="auto" selected="true">Infer it for each contig</option>
                <expand macro="genetic_codes"/>
            </param>
            <param argument="--circular" type="boolean" truevalue="--circular" falsevalue="" label="Every sequence is circular" help="Otherwise, only those whose header says so."/>
            <param argument="--model" type="data" format="json" optional="true" label="Your own model" help="Leave this empty to find genes. A model of your own finds only regions, by sliding windows: it gives no proteins or coding sequences, and takes none of the three options above."/>
            <param argument="--no-adapt" type="boolean" truevalue="--no-adapt" falsevalue="" label="Do not adapt to the genome" help="No contig's genes then depend on another."/>
            <param argument="--window" type="integer" optional="true" min="1" max="100000" label="Sliding window (bp)" help="For the track, and for your own model. By default, the training length."/>
            <param argument="--step" type="integer" optional="true" min="1" max="100000" label="Step (bp)"/>
            <expand macro="strands"/>
        </section>
    </inputs>
    <outputs>
        <data name="regions" format="bed" label="${tool.name} on ${on_string}: coding regions"/>
        <data name="gff" format="gff3" label="${tool.name} on ${on_string}: genes">
            <filter>extras and 'gff' in extras</filter>
        </data>
        <data name="proteins" format="fasta" label="${tool.name} on ${on_string}: proteins">
            <filter>extras and 'proteins' in extras and not advanced['model']</filter>
        </data>
        <data name="cds" format="fasta" label="${tool.name} on ${on_string}: coding sequences">
            <filter>extras and 'cds' in extras and not advanced['model']</filter>
        </data>
        <data name="track" format="bedgraph" label="${tool.name} on ${on_string}: score track">
            <filter>extras and 'track' in extras</filter>
        </data>
        <data name="plot" format="png" label="${tool.name} on ${on_string}: picture">
            <filter>extras and 'plot' in extras</filter>
        </data>
    </outputs>
    <tests>
        <!-- The gene is YDL247W, as the annotation has it. -->
        <test expect_num_outputs="5">
            <conditional name="genome">
                <param name="source" value="server"/>
                <param name="build" value="yeast"/>
            </conditional>
            <param name="extras" value="gff,proteins,cds,plot"/>
            <param name="annotation" value="yeast.gff3" ftype="gff3"/>
            <output name="gff">
                <assert_contents>
                    <has_text_matching expression="BK006938.2\tcdsift\tCDS\t5985\t7814\t\S+\t\+\t0\t.*transl_table=1\b"/>
                </assert_contents>
            </output>
            <output name="proteins">
                <assert_contents>
                    <has_text_matching expression="start=5985 end=7814 .*\nM[A-Z]{608}\n"/>
                </assert_contents>
            </output>
            <output name="cds">
                <assert_contents>
                    <has_text_matching expression="start=5985 end=7814 .*\nATG[ACGT]{1827}\n"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <conditional name="genome">
                <param name="source" value="server"/>
                <param name="build" value="yeast"/>
            </conditional>
            <section name="advanced">
                <param name="model" value="model.json" ftype="json"/>
            </section>
            <output name="regions">
                <assert_contents>
                    <has_line_matching expression="BK006938.2\t\d+\t\d+\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds the protein-coding genes of a genome, a metagenome or any other assembly, and translates them. It needs no
training. For each contig it infers the genetic code and whether genes have introns; the job's information says
what it inferred. It also takes long reads of prokaryotes, and follows their genes through insertions and deletions.

**Example**

GFF3, with *gene*, *mRNA* and *CDS* rows. The stop codon is inside the CDS::

  chrIV  cdsift  gene  5985  7814  3.60  +  .  ID=chrIV.g2;confidence=0.973
  chrIV  cdsift  mRNA  5985  7814  3.60  +  .  ID=chrIV.g2.t1;Parent=chrIV.g2;confidence=0.973
  chrIV  cdsift  CDS   5985  7814  3.60  +  0  ID=chrIV.g2.t1.cds;Parent=chrIV.g2.t1;transl_table=1

Each protein and coding sequence has its mRNA's id. The BED file has a row for each coding segment.

To measure a scan against an annotation, give the GFF3 file to *cdsift report accuracy*.
    ]]></help>
    <citations>
        <expand macro="cdsift_citation"/>
    </citations>
</tool>
